import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Button, type ButtonProps } from "./Button";
import { Icon } from "./Icon";

interface Props extends Pick<ButtonProps, "icon" | "look" | "title" | "disabled"> {
  label?: ComponentChildren;
  children: ComponentChildren;
}

const gap = 6;

/** A button that opens a panel beside itself. The browser closes it on Escape or a click elsewhere. */
export function Popover({ label, children, ...button }: Props) {
  const id = useId();
  const panel = useRef<HTMLDivElement>(null);
  const [isOpen, setOpen] = useState(false);

  useLayoutEffect(() => {
    const box = panel.current;
    const anchor = box?.previousElementSibling?.getBoundingClientRect();
    if (!isOpen || !box || !anchor) return;
    const fitsBelow = anchor.bottom + box.offsetHeight + 2 * gap < innerHeight;
    const fitsRight = anchor.left + box.offsetWidth + gap < innerWidth;
    box.style.left = `${Math.max(gap, fitsRight ? anchor.left : anchor.right - box.offsetWidth)}px`;
    box.style.top = `${Math.max(gap, fitsBelow ? anchor.bottom + gap : anchor.top - box.offsetHeight - gap)}px`;
    box.querySelector("input")?.focus();
  }, [isOpen]);

  return (
    <>
      <Button {...button} popoverTarget={id}>
        {label && (
          <>
            <span class="clipped">{label}</span>
            <Icon name="down" />
          </>
        )}
      </Button>
      <div id={id} ref={panel} class="popover" popover="auto" onToggle={(event) => setOpen(event.newState === "open")}>
        {isOpen && children}
      </div>
    </>
  );
}
