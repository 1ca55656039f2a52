// What a cell shows beside its figure, and the key to it.
import { count } from "../core/words";
import { roundUp } from "../edit/numbers";
import type { Band, GridCell } from "../protocol";
import { along, type Scale } from "../ui/figures";
import { Icon, type IconName } from "../ui/Icon";
import type { Frame } from "./grid";

export const sides: Record<Band["side"], { icon: IconName; words: string }> = {
  inside: { icon: "check", words: "inside" },
  above: { icon: "above", words: "above" },
  below: { icon: "below", words: "below" },
  unsure: { icon: "question", words: "at the edge of" },
};

/** Where a goal asks for the cell, its verdict. Elsewhere the band is a guide, and only a cell inside it is marked. */
export function BandMark({ band }: { band?: Band }) {
  if (!band || (!band.binding && band.side !== "inside")) return <span class="band-mark" />;
  const { icon, words } = sides[band.side];
  const label = `${words} ${band.text}, the band of ${band.goal}`;
  return (
    <span class={`band-mark ${band.side} ${band.binding ? "binding" : ""}`} role="img" aria-label={label} title={label}>
      <Icon name={icon} />
    </span>
  );
}

export function Difference({ cell: { difference, real } }: { cell: GridCell }) {
  if (!difference) return null;
  const verdict = real ? "more than noise" : "which may be noise";
  return (
    <span
      class={`difference ${real ? "real" : ""} ${difference.value < 0 ? "fall" : "rise"}`}
      title={`From the baseline: ${difference.interval}, ${verdict}`}
    >
      {difference.text} <small>{difference.margin}</small>
    </span>
  );
}

/** One scale for every drawing of the frame. */
export function scaleOf({ rate, rows }: Frame): Scale {
  if (rate) return { low: 0, high: 1 };
  const ends = rows.flatMap(({ cells }) =>
    cells.flatMap(({ figure, band }) => (figure ? [figure.value, band?.binding ? band.low : 0] : [])),
  );
  const [low, high] = [ends.reduce((a, b) => Math.min(a, b), 0), ends.reduce((a, b) => Math.max(a, b), 0)];
  // Round ends keep the drawing still while the figures sharpen.
  const unit = roundUp((high - low) / 5 || 1);
  return { low: unit * Math.floor(low / unit), high: unit * Math.ceil(high / unit) || unit };
}

export function axisEnd({ rate }: Frame, end: number): string {
  return end.toLocaleString("en", { style: rate ? "percent" : "decimal" });
}

/** As in the charts, blue favours the players and orange the monsters. Other figures only deepen. */
export function heat(cell: GridCell, scale: Scale, figure: string) {
  if (!cell.figure) return undefined;
  const share = along(scale, cell.figure.value);
  if (figure !== "" && figure !== "win") return { "--hue": "var(--neutral)", "--heat": share };
  return { "--hue": share < 0.5 ? "var(--monsters)" : "var(--players)", "--heat": Math.abs(2 * share - 1) };
}

function effort(cells: GridCell[]): string {
  const fights = cells.map((cell) => cell.fights).filter((n) => n > 0);
  if (fights.length === 0) return "";
  const [least, most] = [fights.reduce((a, b) => Math.min(a, b)), fights.reduce((a, b) => Math.max(a, b))];
  return `${least < most ? `${least.toLocaleString("en")} to ` : ""}${count(most, "fight")} each, 95% margins`;
}

export function Legend({ frame, path }: { frame: Frame; path: string }) {
  const cells = frame.rows.flatMap((row) => row.cells);
  const key = (side: Band["side"], binding: boolean) => (
    <span class={`band-mark ${side} ${binding ? "binding" : ""}`}>
      <Icon name={sides[side].icon} />
    </span>
  );
  return (
    <p class="legend">
      {path && frame.rows.some(({ own }) => frame.values.includes(own)) && (
        <span>
          <i class="own-key" /> as written
        </span>
      )}
      {cells.some(({ band }) => band?.binding) && (
        <span>
          {key("inside", true)} {key("above", true)} {key("below", true)} {key("unsure", true)} goal: met, over, under,
          unsure
        </span>
      )}
      {cells.some(({ band }) => band && !band.binding) && <span>{key("inside", false)} in its band</span>}
      {cells.some(({ difference }) => difference) && (
        <span>
          <span class="difference real">+</span> beyond noise
        </span>
      )}
      <span>{effort(cells)}</span>
    </p>
  );
}
