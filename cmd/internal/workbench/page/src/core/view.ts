// What is on screen. It is kept after the # of the address, so that reload and Back work.
import { batch, type ReadonlySignal, type Signal, signal } from "@preact/signals";

const keys = [
  "screen",
  "split",
  // The pane that edits.
  "edit",
  "file",
  "filter",
  "sort",
  "row",
  "column",
  // The pane of results, and its overview.
  "tab",
  "path",
  "range",
  "figure",
  "skill",
  "encounters",
  "fights",
  "seed",
  "encounter",
  "value",
  // One fight.
  "fight",
  "step",
  // The last request of each kind, and the proposals that were rejected.
  "study",
  "match",
  "tune",
  "rejected",
  "export",
] as const;

type Key = (typeof keys)[number];
export type View = Partial<Record<Key, string>>;

const parts = Object.fromEntries(keys.map((key) => [key, signal("")])) as Record<Key, Signal<string>>;

/** Each part is empty at its default. */
export const view: Record<Key, ReadonlySignal<string>> = parts;

function assign(next: View) {
  batch(() => {
    for (const key of keys) parts[key].value = next[key] ?? parts[key].peek();
  });
}

function address(): string {
  return `#${new URLSearchParams(keys.map((key) => [key, parts[key].peek()]).filter(([, value]) => value))}`;
}

let unwritten: number | undefined;

function write() {
  clearTimeout(unwritten);
  unwritten = undefined;
  history.replaceState(null, "", address());
}

function read() {
  const found = new URLSearchParams(location.hash.slice(1));
  assign(Object.fromEntries(keys.map((key) => [key, found.get(key) ?? ""])));
}

/** Changes the view as a step that Back undoes. */
export function go(next: View) {
  write();
  const before = address();
  assign(next);
  if (address() !== before) history.pushState(null, "", address());
}

/** Changes the view in place, as for a cursor. Browsers limit how often the address may change. */
export function adjust(next: View) {
  assign(next);
  unwritten ??= setTimeout(write, 150);
}

/** Goes to the default view, as for another game. */
export function resetView() {
  go({ ...Object.fromEntries(keys.map((key) => [key, ""])), split: parts.split.peek() });
}

/** Packs a request into one part of the view. */
export function pack(pairs: [string, string][]): string {
  return new URLSearchParams(pairs.filter(([, value]) => value !== "")).toString();
}

read();
addEventListener("popstate", read);
