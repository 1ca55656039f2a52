// The program's state, and the requests that change it, which go one at a time and in order.
import { computed, signal } from "@preact/signals";
import type { Change, EditRequest, OpenRequest, Routes, State } from "../protocol";
import { ask, Refusal } from "./api";
import { complain, say } from "./toasts";
import { resetView } from "./view";
import { count } from "./words";

export const state = signal<State>();
export const game = computed(() => state.value?.game);
export const gameFile = computed(() => game.value?.file ?? "");
export const revision = computed(() => state.value?.revision ?? 0);
export const broken = computed(() => (game.value?.problems.length ?? 0) > 0);

/** "refused" is a program that does not know this page's token, as after a restart. */
export const connection = signal<"open" | "lost" | "refused">("open");

let shown = "";

function accept(next: State) {
  const json = JSON.stringify(next);
  if (json === shown) return;
  shown = json;
  const notice = next.game?.notice;
  if (notice && notice !== game.peek()?.notice) say("notice", notice);
  state.value = next;
}

let queue: Promise<unknown> = Promise.resolve();

/** Sends a request once the earlier ones are answered, so that an old state never replaces a new one. */
export function inTurn(request: () => Promise<State | undefined>): Promise<State | undefined> {
  const answered = queue.then(request).then((next) => {
    if (next) accept(next);
    return next;
  });
  queue = answered.catch(() => {});
  return answered;
}

/** Text that is typed and not yet sent. Each function sends it, and gives whether all of it was taken. */
export const unsent = new Set<() => Promise<boolean>>();

async function sendTyped(): Promise<boolean> {
  return (await Promise.all([...unsent].map((send) => send()))).every(Boolean);
}

type Changing = { [R in keyof Routes]: Routes[R][1] extends State ? R : never }[keyof Routes];

export async function change<R extends Changing>(route: R, body: Routes[R][0]): Promise<State | undefined> {
  if (!(await sendTyped())) {
    const message = "Some text that you typed is not in the draft yet. Settle that under Rules first.";
    throw new Refusal({ message, problems: [] }, 0);
  }
  return inTurn(() => ask(route, body));
}

/** Makes a change and gives whether it was made. A refusal is shown as a toast. */
export async function attempt<R extends Changing>(route: R, body: Routes[R][0], done?: string): Promise<boolean> {
  try {
    await change(route, body);
  } catch (error) {
    complain(error);
    return false;
  }
  if (done) say("done", done);
  return true;
}

export async function watchState() {
  try {
    await inTurn(() => ask("state", {}));
    connection.value = "open";
  } catch (error) {
    connection.value = error instanceof Refusal && [401, 403].includes(error.status) ? "refused" : "lost";
  }
  setTimeout(watchState, 1000);
}

export async function open(request: OpenRequest) {
  if (await attempt("open", request)) resetView();
}

export async function save() {
  await sendTyped();
  await queue;
  const { unsaved, files = [] } = game.peek() ?? {};
  const edited = files.filter((file) => file.edited).map((file) => file.name);
  if (unsaved) await attempt("save", {}, `Saved ${edited.join(", ") || "the game"}.`);
}

/** The changes that each request made, the latest last, so that a paste is undone as one. */
let gestures: number[][] = [];

// Each game numbers its own changes.
gameFile.subscribe(() => {
  gestures = [];
});

export async function edit(request: EditRequest): Promise<State | undefined> {
  const before = new Map(game.peek()?.changes.map(({ id, after }) => [id, after]));
  const next = await change("edit", request);
  const made = next?.game?.changes.filter(({ id, after }) => before.get(id) !== after) ?? [];
  gestures.push(made.map(({ id }) => id));
  return next;
}

export async function undo(changes: Change[]) {
  if (!(await attempt("undo", { ids: changes.map(({ id }) => id) }))) return;
  const set = changes.map(({ path, after }) => ({ path, value: after }));
  const everywhere = changes.some((change) => change.everywhere);
  const redo = { label: "Redo", run: () => edit({ set, everywhere }).catch(complain) };
  const isOneEdit = changes.every((change) => change.path && change.everywhere === everywhere);
  const what = changes.length === 1 ? `the change to ${changes[0]?.label}` : count(changes.length, "change");
  say("done", `Undid ${what}.`, { action: isOneEdit ? redo : undefined });
}

export async function undoLast() {
  await sendTyped();
  await queue;
  const changes = game.peek()?.changes ?? [];
  const newest = changes.at(-1);
  if (!newest) return;
  const standing = new Set(changes.map(({ id }) => id));
  const isRecorded = gestures.some((ids) => ids.includes(newest.id));
  const ids = new Set(isRecorded ? gestures.findLast((ids) => ids.some((id) => standing.has(id))) : [newest.id]);
  await undo(changes.filter(({ id }) => ids.has(id)));
}
