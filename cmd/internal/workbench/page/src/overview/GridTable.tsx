import { Figure } from "../ui/figures";
import { Curve } from "./Curve";
import { axisEnd, BandMark, Difference, heat, scaleOf } from "./marks";
import { type CellsProps, selectable } from "./selection";

const moves: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** Each encounter is a column under its curve, since a figure with its margin is wide and a range is long. */
export function GridTable(props: CellsProps) {
  const { frame, path, figure, selected } = props;
  const scale = scaleOf(frame);
  const hasDifferences = frame.rows.some(({ cells }) => cells.some(({ difference }) => difference));
  return (
    <div class="grid-scroll">
      <table
        class={`grid ${hasDifferences ? "with-differences" : ""}`}
        role="grid"
        aria-label={`${frame.label} by ${path} and encounter`}
        style={{ "--encounters": frame.rows.length, "--values": frame.values.length }}
      >
        <thead>
          <tr>
            <th scope="col" class="grid-corner" title={path}>
              <span class="curve-scale" aria-hidden="true">
                {[scale.high, scale.low].map((end, place) => (
                  <span key={place}>{axisEnd(frame, end)}</span>
                ))}
              </span>
              <span class="clipped">{path.replace(/^(units|traits|actions|params)\./, "")}</span>
            </th>
            {frame.rows.map(({ encounter, own, cells }, row) => (
              <th key={encounter} scope="col">
                <span class="clipped" title={encounter}>
                  {encounter}
                </span>
                <Curve
                  cells={cells}
                  values={frame.values}
                  own={own}
                  scale={scale}
                  rate={frame.rate}
                  marked={row === selected.row ? selected.column : -1}
                />
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {frame.values.map((value, column) => (
            <tr key={value}>
              <th scope="row" class={column === selected.column ? "current" : ""} title={value}>
                <span class="clipped">{value}</span>
              </th>
              {frame.rows.map(({ encounter, own, cells }, row) => {
                const cell = cells[column] ?? { fights: 0, real: false };
                return (
                  <td
                    key={encounter}
                    class={`${own === value ? "own" : ""} ${cell.old ? "old" : ""}`}
                    style={heat(cell, scale, figure)}
                    tabIndex={row === selected.row && column === selected.column ? 0 : -1}
                    {...selectable(props, { row, column }, moves)}
                  >
                    <div>
                      <BandMark band={cell.figure && cell.band} />
                      {cell.figure ? (
                        <Figure estimate={cell.figure} />
                      ) : (
                        <span class="figure muted">{cell.fights > 0 ? "none" : "…"}</span>
                      )}
                      <Difference cell={cell} />
                    </div>
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
