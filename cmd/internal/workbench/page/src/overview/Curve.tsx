import { plainNumber } from "../edit/numbers";
import type { GridCell } from "../protocol";
import { along, type Scale } from "../ui/figures";

interface Props {
  cells: GridCell[];
  values: string[];
  own: string;
  scale: Scale;
  rate: boolean;
  /** The place of the selected cell, or -1. */
  marked: number;
}

/** An encounter's figure along the range, with its interval and its goal's band. It repeats the cells below it. */
export function Curve({ cells, values, own, scale, rate, marked }: Props) {
  const numbers = values.flatMap((value) => plainNumber(value) ?? []);
  const isNumeric = numbers.length === values.length;
  const isOrdered = isNumeric || values.every((value) => /\d/.test(value));
  const ends = { low: Math.min(...numbers), high: Math.max(...numbers) };
  const x = (place: number) => 100 * (isNumeric ? along(ends, numbers[place] ?? 0) : (place + 0.5) / values.length);
  const y = (value: number) => 100 - 100 * along(scale, value);
  const points = cells
    .flatMap(({ figure }, place) => (figure ? { ...figure, x: x(place), place } : []))
    .sort((a, b) => a.x - b.x);
  const line = (end: "value" | "low" | "high") => points.map((point) => `${point.x},${y(point[end])}`);
  const dots = (chosen: typeof points) => chosen.map((point) => `M${point.x},${y(point.value)}h0`).join("");
  const band = (cells.find((cell) => cell.band?.binding) ?? cells.find((cell) => cell.band))?.band;
  return (
    <div class="curve" aria-hidden="true">
      <svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">
        {band && <rect class="curve-band" width="100" y={y(band.high)} height={y(band.low) - y(band.high)} />}
        {rate && <path class="curve-rule" d="M0,50H100" />}
        {values.includes(own) && <path class="curve-own" d={`M${x(values.indexOf(own))},0V100`} />}
        {isOrdered ? (
          <>
            <polygon class="curve-interval" points={[...line("low"), ...line("high").reverse()].join(" ")} />
            <polyline class="curve-line" points={line("value").join(" ")} />
          </>
        ) : (
          <>
            <path
              class="curve-line"
              d={points.map((point) => `M${point.x},${y(point.low)}V${y(point.high)}`).join("")}
            />
            <path class="curve-dots" d={dots(points)} />
          </>
        )}
        <path class="curve-marked" d={dots(points.filter(({ place }) => place === marked))} />
      </svg>
      <span class="curve-ends">
        <span class="clipped">{values[isNumeric ? numbers.indexOf(ends.low) : 0]}</span>
        <span class="clipped">{values.at(isNumeric ? numbers.indexOf(ends.high) : -1)}</span>
      </span>
    </div>
  );
}
