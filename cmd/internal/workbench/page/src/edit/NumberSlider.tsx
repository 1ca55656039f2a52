import { useEffect, useState } from "preact/hooks";
import { useListener } from "../core/useListener";
import { TextInput } from "../ui/inputs";
import { type Numeral, type Reach, reachOf, stepOf } from "./numbers";

const nudges: Record<string, number> = { ArrowUp: 1, ArrowDown: -1 };

/** Slides one number. Its ends stay while it is in hand, so give it a key that names the number. */
export function NumberSlider({ numeral, onSlide }: { numeral: Numeral; onSlide: (value: number) => void }) {
  const [chosen, setChosen] = useState(reachOf(numeral));
  const { value } = numeral;
  const reach = value < chosen.low || value > chosen.high ? reachOf(numeral) : chosen;
  const step = stepOf(numeral);
  useEffect(() => setChosen(reach), [reach.low, reach.high]);

  function onKeyDown(event: KeyboardEvent) {
    const way = nudges[event.key];
    if (!way || !event.altKey || (event.target as Element).closest("select, dialog")) return;
    event.preventDefault();
    event.stopPropagation();
    const next = value + way * (event.shiftKey ? 10 : 1) * step;
    onSlide(numeral.signed ? next : Math.max(0, next));
  }
  useListener("keydown", onKeyDown, true);

  function end(side: keyof Reach, label: string) {
    const move = (text: string) => {
      const typed = Number.parseFloat(text);
      const limit = side === "low" ? Math.min : Math.max;
      if (Number.isFinite(typed)) setChosen({ ...reach, [side]: limit(typed, value) });
    };
    const text = `${reach[side]}${numeral.percent ? "%" : ""}`;
    return <TextInput lazy label={label} value={text} width={Math.max(3, text.length)} onChange={move} />;
  }
  return (
    <div class="slider">
      {end("low", "The slider's low end")}
      <input
        type="range"
        aria-label="The number in hand"
        min={reach.low}
        max={reach.high}
        step={step}
        value={value}
        style={{ "--filled": `${(100 * (value - reach.low)) / (reach.high - reach.low || 1)}%` }}
        onInput={(event) => onSlide(event.currentTarget.valueAsNumber)}
      />
      {end("high", "The slider's high end")}
    </div>
  );
}
