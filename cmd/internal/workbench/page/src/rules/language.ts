// What the editor knows of the rules: YAML, the formulas within its values, and the game's own words.
import { autocompletion, type CompletionContext, type CompletionResult } from "@codemirror/autocomplete";
import { yaml } from "@codemirror/lang-yaml";
import { HighlightStyle, syntaxHighlighting, syntaxTree } from "@codemirror/language";
import { type EditorState, type Extension, RangeSetBuilder } from "@codemirror/state";
import { Decoration, EditorView, hoverTooltip, type Tooltip } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { nameKey } from "../core/words";
import type { Word } from "../protocol";

let words: Word[] = [];

export function learn(known: Word[]) {
  words = known;
}

const yamlStyle = HighlightStyle.define([
  { tag: tags.definition(tags.propertyName), class: "code-key" },
  { tag: tags.lineComment, class: "code-comment" },
  { tag: [tags.labelName, tags.typeName], class: "code-keyword" },
  { tag: [tags.separator, tags.punctuation, tags.squareBracket, tags.brace], class: "code-punctuation" },
]);

const tokens =
  /(?<![\p{L}\p{N}_])(?:(?<number>\d*d\d+(?:k[hl]\d+)?!?|\d[\d_]*(?:\.\d+)?(?:e\d+|%|s)?)|(?<keyword>and|or|not|is|if|else|let|for|where|repeat|at|true|false|none|any|all|step)|(?<call>[\p{L}_][\p{L}\p{N}_]*(?=[([])))(?![\p{L}\p{N}_])/gu;

const marks = Object.fromEntries(
  ["number", "keyword", "call"].map((kind) => [kind, Decoration.mark({ class: `code-${kind}` })]),
);

/** To YAML a formula is only text, so its numbers, dice, keywords and calls are marked here. */
const formulaStyle = EditorView.decorations.of(({ state, viewport }) => {
  const builder = new RangeSetBuilder<Decoration>();
  syntaxTree(state).iterate({
    ...viewport,
    enter({ name, from, to, node }) {
      const key = name === "Pair" ? node.getChild("Key") : null;
      if (name === "Key" || (key && /^(about|name|label|map)$/.test(state.sliceDoc(key.from, key.to)))) return false;
      if (!["Literal", "QuotedLiteral", "BlockLiteralContent"].includes(name)) return true;
      for (const { 0: text, index, groups } of state.sliceDoc(from, to).matchAll(tokens)) {
        const mark = Object.entries(marks).find(([kind]) => groups?.[kind])?.[1];
        if (mark) builder.add(from + index, from + index + text.length, mark);
      }
      return false;
    },
  });
  return builder.finish();
});

/** Whether a key may start here: at a line's start, or after the brace or a comma of a map. */
function isKeyPlace(state: EditorState, from: number): boolean {
  const before = state.sliceDoc(state.doc.lineAt(from).from, from);
  const inner = before.replace(/\([^()]*\)|\[[^[\]]*\]|\{[^{}]*\}/g, "");
  return /^\s*(- )?$|\{\s*$|\{[^([]*,\s*$/.test(inner);
}

function complete(context: CompletionContext): CompletionResult | null {
  const typed = context.matchBefore(/[\p{L}_][\p{L}\p{N}_]*/u);
  if ((!typed && !context.explicit) || syntaxTree(context.state).resolveInner(context.pos, -1).name === "Comment")
    return null;
  const from = typed?.from ?? context.pos;
  const wantsKey = isKeyPlace(context.state, from);
  const options = words
    .filter(({ kind }) => (wantsKey ? kind !== "function" : kind !== "key"))
    .map(({ text, kind, about }) => ({
      // With underscores a name may stand anywhere, and with spaces not in a formula.
      label: text.replace(/[ -]/g, "_"),
      detail: kind,
      info: about || undefined,
      boost: kind === "stat" ? 2 : kind === "key" ? 1 : 0,
    }));
  return { from, options, validFor: /^[\p{L}\p{N}_]*$/u };
}

function describe({ state }: EditorView, position: number): Tooltip | null {
  const range = state.wordAt(position);
  if (!range || syntaxTree(state).resolveInner(position).name === "Comment") return null;
  const name = nameKey(state.sliceDoc(range.from, range.to));
  const isKey = state.sliceDoc(range.to, range.to + 1) === ":";
  const word = words.find(
    ({ text, kind, about }) => about && nameKey(text) === name && (isKey ? kind !== "function" : kind !== "key"),
  );
  if (!word) return null;
  const dom = Object.assign(document.createElement("div"), { className: "code-about", textContent: word.about });
  return { pos: range.from, end: range.to, above: true, create: () => ({ dom }) };
}

export const rulesLanguage: Extension = [
  yaml(),
  syntaxHighlighting(yamlStyle),
  formulaStyle,
  autocompletion({ override: [complete], icons: false }),
  hoverTooltip(describe, { hoverTime: 500 }),
];
