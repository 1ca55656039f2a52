import { useLayoutEffect, useRef } from "preact/hooks";
import type { Step } from "../protocol";

/** Steps this far from the present one are left out, as a fight may have very many. */
const reach = 200;

export function Log({ steps, place, onPick }: { steps: Step[]; place: number; onPick: (place: number) => void }) {
  const list = useRef<HTMLOListElement>(null);
  useLayoutEffect(() => {
    list.current?.querySelector("[aria-current=step]")?.scrollIntoView({ block: "nearest" });
  }, [place]);
  const first = Math.max(0, place - reach);
  return (
    <ol ref={list} class="log" aria-label="The fight, step by step">
      {steps.slice(first, place + reach).map(({ label, sentences }, offset) => {
        const here = first + offset;
        return (
          <li key={here} class={here > place ? "to-come" : ""}>
            {label !== steps[here - 1]?.label && <h4 class="caption">{label}</h4>}
            <button
              type="button"
              tabIndex={-1}
              aria-current={here === place ? "step" : undefined}
              onClick={() => onPick(here)}
            >
              {sentences.join(" ") || "The fight begins."}
            </button>
          </li>
        );
      })}
    </ol>
  );
}
