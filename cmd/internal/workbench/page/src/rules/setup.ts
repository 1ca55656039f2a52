// The editor's keys and gutters, and how it shows problems.
import { acceptCompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, foldGutter } from "@codemirror/language";
import { type Diagnostic, lintGutter, nextDiagnostic, setDiagnostics } from "@codemirror/lint";
import { highlightSelectionMatches, search, searchKeymap } from "@codemirror/search";
import type { EditorState, Extension, Text, TransactionSpec } from "@codemirror/state";
import { EditorView, highlightActiveLine, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import type { GameFile, Problem } from "../protocol";
import { rulesLanguage } from "./language";

export function extensionsFor({ name, rules }: GameFile): Extension {
  return [
    EditorView.cspNonce.of(document.querySelector("script")?.nonce ?? ""),
    EditorView.contentAttributes.of({ "aria-label": `The text of ${name}` }),
    lintGutter(),
    lineNumbers(),
    history(),
    highlightActiveLine(),
    highlightSpecialChars(),
    highlightSelectionMatches({ minSelectionLength: 2 }),
    search({ top: true }),
    keymap.of([
      { key: "Tab", run: acceptCompletion },
      { key: "F8", run: nextDiagnostic },
      indentWithTab,
      ...searchKeymap,
      ...historyKeymap,
      ...defaultKeymap,
    ]),
    rules ? [rulesLanguage, foldGutter(), bracketMatching(), EditorView.lineWrapping] : [],
  ];
}

/** A problem's column counts characters, and the editor counts UTF-16 units. */
export function positionOf(doc: Text, { line, column }: Problem): number {
  const { from, text } = doc.line(Math.min(doc.lines, Math.max(1, line)));
  return from + [...text].slice(0, Math.max(0, column - 1)).join("").length;
}

export function marking(state: EditorState, problems: Problem[], warnings: Problem[]): TransactionSpec {
  const mark = (severity: Diagnostic["severity"]) => (problem: Problem) => {
    const from = positionOf(state.doc, problem);
    const end = state.doc.lineAt(from).to;
    const to = problem.column > 0 ? Math.max(state.wordAt(from)?.to ?? 0, Math.min(end, from + 1)) : end;
    return { from, to, severity, message: problem.message };
  };
  return setDiagnostics(state, [...problems.map(mark("error")), ...warnings.map(mark("warning"))]);
}
