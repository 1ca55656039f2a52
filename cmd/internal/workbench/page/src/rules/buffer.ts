// The text of a file while it is edited, kept in step with the program's draft.
import { Annotation, EditorState, type Extension, Transaction, type TransactionSpec } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import { signal } from "@preact/signals";
import { ask, failureOf, Refusal } from "../core/api";
import { shared } from "../core/difference";
import { inTurn, unsent } from "../core/draft";
import type { Failure, Text } from "../protocol";

const fromProgram = Annotation.define<boolean>();

async function versionOf(text: string): Promise<string> {
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text));
  return [...new Uint8Array(digest)].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** It outlives its editor, so that leaving the tab loses neither the history nor text that could not be sent. */
export class Buffer {
  readonly state;
  /** Whether the draft has this text. */
  readonly isSent = signal(true);
  /** Why it does not. A clash is a file that changed elsewhere under the typing. */
  readonly trouble = signal<Failure | "clash">();
  view?: EditorView;
  private timer?: number;

  constructor(
    readonly file: string,
    private draft: Text,
    extensions: Extension,
  ) {
    this.state = signal(EditorState.create({ doc: draft.text, extensions }));
  }

  /** Takes the transactions of the editor, or of the page. */
  apply(transactions: readonly Transaction[]) {
    this.view?.update(transactions);
    this.state.value = transactions.at(-1)?.state ?? this.state.peek();
    const own = transactions.filter((one) => one.docChanged && !one.annotation(fromProgram));
    if (own.length === 0) return;
    this.isSent.value = false;
    unsent.add(this.send);
    // Typing waits for a pause, as half a word breaks the rules. A slide does not.
    if (own.some((one) => one.isUserEvent("input.slide"))) this.timer ??= setTimeout(this.send, 150);
    else {
      clearTimeout(this.timer);
      this.timer = setTimeout(this.send, 300);
    }
  }

  dispatch(spec: TransactionSpec) {
    this.apply([this.state.peek().update(spec)]);
  }

  readonly send = async (): Promise<boolean> => {
    clearTimeout(this.timer);
    this.timer = undefined;
    try {
      await inTurn(async () => {
        if (this.isSent.peek()) return undefined;
        const { doc } = this.state.peek();
        const text = doc.toString();
        const next = await ask("write", { file: this.file, text, version: this.draft.version });
        this.draft = { text, version: await versionOf(text), revision: next.revision };
        this.trouble.value = undefined;
        if (doc === this.state.peek().doc) this.settle();
        return next;
      });
      return true;
    } catch (error) {
      this.trouble.value = error instanceof Refusal && error.status === 409 ? "clash" : failureOf(error);
      return false;
    }
  };

  private settle() {
    this.isSent.value = true;
    unsent.delete(this.send);
  }

  /** Shows the draft's text, unless typing is on its way there. Only what differs is replaced, so the cursor stays. */
  follow(draft: Text) {
    if (!this.isSent.peek() || draft.revision < this.draft.revision) return;
    this.draft = draft;
    const [now, next] = [this.state.peek().doc.toString(), draft.text];
    if (now === next) return;
    const [start, end] = shared(now, next);
    this.dispatch({
      changes: { from: start, to: now.length - end, insert: next.slice(start, next.length - end) },
      annotations: [fromProgram.of(true), Transaction.addToHistory.of(false)],
    });
  }

  /** Ends a clash. Either way the editor's history has the other text, one undo away. */
  async resolve(keep: "typed" | "draft") {
    const draft = await ask("text", { file: this.file });
    const typed = this.state.peek().doc.toString();
    for (const insert of keep === "typed" ? [draft.text, typed] : [draft.text]) {
      this.dispatch({ changes: { from: 0, to: this.state.peek().doc.length, insert }, userEvent: "resolve" });
    }
    this.draft = draft;
    await this.send();
  }
}

addEventListener("beforeunload", (event) => {
  for (const send of unsent) send();
  if (unsent.size > 0) event.preventDefault();
});
