import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Button } from "./Button";

interface Props {
  title: string;
  wide?: boolean;
  /** The button that submits it. Without one, the dialog only informs. */
  action?: { label: string; disabled?: boolean; run: () => void };
  onClose: () => void;
  children: ComponentChildren;
}

export function Dialog({ title, wide, action, onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);

  function onSubmit(event: Event) {
    event.preventDefault();
    action?.run();
  }
  return (
    <dialog ref={dialog} class={wide ? "wide" : ""} aria-label={title} onClose={onClose}>
      <form onSubmit={onSubmit}>
        <h2>{title}</h2>
        <div class="dialog-body">{children}</div>
        <footer>
          <Button onClick={() => dialog.current?.close()}>{action ? "Cancel" : "Close"}</Button>
          {action && (
            <Button submit look="primary" disabled={action.disabled}>
              {action.label}
            </Button>
          )}
        </footer>
      </form>
    </dialog>
  );
}
