import { NumberSlider } from "../edit/NumberSlider";
import { numerals, written } from "../edit/numbers";
import type { Buffer } from "./buffer";

/** A slider for the number at the editor's cursor. */
export function CursorSlider({ buffer }: { buffer: Buffer }) {
  const { doc, selection } = buffer.state.value;
  const line = doc.lineAt(selection.main.head);
  const offset = selection.main.head - line.from;
  const numbers = numerals(line.text);
  const place = numbers.findIndex(({ from, to, percent }) => from <= offset && offset <= to + (percent ? 1 : 0));
  const numeral = numbers[place];
  if (!numeral)
    return <span class="muted clipped">Put the cursor on a number to slide it. Ctrl+Space completes a name.</span>;

  function slide(value: number) {
    const now = buffer.state.peek().doc.line(line.number);
    const current = numerals(now.text)[place];
    if (!current) return;
    const from = now.from + current.from;
    const changes = { from, to: now.from + current.to, insert: written(current, value) };
    buffer.dispatch({ changes, selection: { anchor: from }, userEvent: "input.slide" });
  }
  return (
    <>
      <code class="chip slid">{line.text.slice(numeral.from, numeral.to + (numeral.percent ? 1 : 0))}</code>
      <NumberSlider key={`${line.number}:${place}`} numeral={numeral} onSlide={slide} />
    </>
  );
}
