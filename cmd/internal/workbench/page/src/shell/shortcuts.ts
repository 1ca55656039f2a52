import { save, undoLast } from "../core/draft";
import { useListener } from "../core/useListener";

function switchPane() {
  const other = document.activeElement?.closest(".edit-pane") ? ".result-pane" : ".edit-pane";
  const find = (selector: string) => document.querySelector<HTMLElement>(`${other} ${selector}`);
  (find(":is([data-main], .cm-content)") ?? find("[aria-selected=true]"))?.focus();
}

function onKeyDown(event: KeyboardEvent) {
  const target = event.target as HTMLElement;
  if (event.defaultPrevented || target.closest("dialog")) return;
  const chord = (event.ctrlKey || event.metaKey) && !event.shiftKey && !event.altKey ? event.key.toLowerCase() : "";
  const isTyping = target.isContentEditable || target.matches("input[type=text]");
  if (chord === "s") {
    // A value that is half typed is sent when its input is left.
    if (!target.isContentEditable && isTyping) target.blur();
    save();
  } else if (chord === "z" && !isTyping) undoLast();
  else if (event.key === "F6") switchPane();
  else return;
  event.preventDefault();
}

export function useShortcuts() {
  useListener("keydown", onKeyDown);
}
