import { useState } from "preact/hooks";
import { shared } from "../core/difference";
import { undo } from "../core/draft";
import { count } from "../core/words";
import type { Change } from "../protocol";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Icon } from "../ui/Icon";

const page = 100;

const longest = 24;

/** Of long texts, only the words that differ, and the one before them. */
function differing(before: string, after: string): string[] {
  if (Math.max(before.length, after.length) <= longest) return [before.trim(), after.trim()];
  const texts = [before, after].map((text) => text.match(/\S+/g) ?? []);
  const [start, end] = shared(texts[0] ?? [], texts[1] ?? []);
  const first = Math.max(0, start - 1);
  return texts.map(
    (words) => `${first > 0 ? "…" : ""}${words.slice(first, words.length - end).join(" ")}${end > 0 ? "…" : ""}`,
  );
}

/** A value before and after. */
export function Becomes({ before, after }: { before: string; after: string }) {
  const [was, is] = differing(before, after);
  return (
    <span class="becomes">
      <del class="clipped" title={before}>
        {was || <i>nothing</i>}
      </del>
      <Icon name="forward" />
      <ins class="clipped" title={after}>
        {is || <i>nothing</i>}
      </ins>
    </span>
  );
}

/** The unsaved changes, the newest first. */
export function Changes({ changes }: { changes: Change[] }) {
  const [isOpen, setOpen] = useState(true);
  const [isAsking, setAsking] = useState(false);
  const [shown, setShown] = useState(page);

  function undoAll() {
    setAsking(false);
    undo(changes);
  }
  return (
    <section class="changes" aria-label="Changes">
      <header>
        <button type="button" class="fold" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          <Icon name={isOpen ? "down" : "forward"} />
          Changes
          {changes.length > 0 && <span class="badge">{changes.length.toLocaleString("en")}</span>}
        </button>
        <span class="muted spacer clipped">
          {changes.length > 0
            ? "No file changes until you save."
            : "None yet. Pick a cell, and type or drag the slider."}
        </span>
        {changes.length > 1 && (
          <Button look="quiet" onClick={() => setAsking(true)}>
            Undo all
          </Button>
        )}
      </header>
      {isOpen && changes.length > 0 && (
        <ul>
          {changes
            .slice(-shown)
            .toReversed()
            .map((change) => (
              <li key={change.id}>
                <span class="clipped" title={`${change.label}, in ${change.file}`}>
                  {change.label}
                </span>
                <Becomes before={change.before} after={change.after} />
                <Button look="quiet" icon="undo" title={`Undo ${change.label}`} onClick={() => undo([change])} />
              </li>
            ))}
          {changes.length > shown && (
            <li>
              <button type="button" class="link" onClick={() => setShown(shown + 5 * page)}>
                Show earlier changes
              </button>
            </li>
          )}
        </ul>
      )}
      {isAsking && (
        <Dialog
          title={`Undo ${count(changes.length, "change")}?`}
          action={{ label: "Undo them", run: undoAll }}
          onClose={() => setAsking(false)}
        >
          <p>The game goes back to how it was last saved.</p>
        </Dialog>
      )}
    </section>
  );
}
