import { EditorView } from "@codemirror/view";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { complain } from "../core/toasts";
import type { Game, Problem } from "../protocol";
import { Button } from "../ui/Button";
import { FailureBanner, sought } from "../ui/Problems";
import { Banner } from "../ui/states";
import type { Buffer } from "./buffer";
import { marking, positionOf } from "./setup";

export function TextEditor({ buffer, game }: { buffer: Buffer; game: Game }) {
  const parent = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const state = buffer.state.peek();
    const editor = new EditorView({
      state,
      parent: parent.current as HTMLElement,
      dispatchTransactions: (transactions) => buffer.apply(transactions),
      scrollTo: EditorView.scrollIntoView(state.selection.main, { y: "center" }),
    });
    buffer.view = editor;
    return () => {
      buffer.view = undefined;
      editor.destroy();
    };
  }, [buffer]);

  // The places of problems are in the draft's text, so they are marked only while the editor has the same.
  const isSent = buffer.isSent.value;
  useEffect(() => {
    const here = ({ file, line }: Problem) => file === buffer.file && line > 0;
    if (isSent) buffer.dispatch(marking(buffer.state.peek(), game.problems.filter(here), game.warnings.filter(here)));
  }, [buffer, isSent, game.problems, game.warnings]);

  const problem = sought.value;
  useEffect(() => {
    if (problem?.file !== buffer.file) return;
    const anchor = positionOf(buffer.state.peek().doc, problem);
    buffer.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    buffer.view?.focus();
    sought.value = undefined;
  }, [buffer, problem]);

  const trouble = buffer.trouble.value;
  const choices = (
    <>
      <Button onClick={() => buffer.resolve("typed").catch(complain)}>Keep mine</Button>
      <Button onClick={() => buffer.resolve("draft").catch(complain)}>Take the other</Button>
    </>
  );
  return (
    <>
      {trouble === "clash" && (
        <Banner tone="warning" actions={choices}>
          <strong>{buffer.file} changed elsewhere while you typed.</strong> Undo in the editor brings back the text that
          you do not keep.
        </Banner>
      )}
      {trouble && trouble !== "clash" && (
        <FailureBanner failure={trouble} actions={<Button onClick={buffer.send}>Send again</Button>} />
      )}
      <div ref={parent} class="editor" />
    </>
  );
}
