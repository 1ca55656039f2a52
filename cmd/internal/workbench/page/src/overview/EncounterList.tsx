import { game } from "../core/draft";
import { Figure, Gauge } from "../ui/figures";
import { axisEnd, BandMark, Difference, scaleOf, sides } from "./marks";
import { type CellsProps, selectable } from "./selection";

const moves: Record<string, [number, number]> = { ArrowUp: [-1, 0], ArrowDown: [1, 0] };

/** The overview without a path: each encounter as it is written. */
export function EncounterList(props: CellsProps) {
  const { frame } = props;
  const scale = scaleOf(frame);
  const abouts = new Map(game.value?.outline.encounters.map(({ name, about }) => [name, about]));
  return (
    <div class="grid-scroll">
      <div class="encounters" role="listbox" aria-label={`${frame.label} by encounter`}>
        {frame.rows.map(({ encounter, cells: [cell] }, row) => (
          <div
            key={encounter}
            role="option"
            tabIndex={row === props.selected.row ? 0 : -1}
            class={cell?.old ? "old" : ""}
            {...selectable(props, { row, column: 0 }, moves)}
          >
            <div class="encounter-name">
              <b class="clipped">{encounter}</b>
              <span class="muted clipped" title={abouts.get(encounter)}>
                {abouts.get(encounter)}
              </span>
            </div>
            <div class="encounter-figure">
              {cell && <Difference cell={cell} />}
              {cell?.figure ? (
                <Figure estimate={cell.figure} />
              ) : (
                <span class="muted">{cell?.fights ? "No fight counted" : "…"}</span>
              )}
            </div>
            {cell?.figure ? <Gauge estimate={cell.figure} scale={scale} band={cell.band} /> : <span class="gauge" />}
            <div class="encounter-band muted">
              <small>{axisEnd(frame, scale.low)}</small>
              <span class="row">
                {cell?.figure && cell.band && (
                  <>
                    <BandMark band={cell.band} />
                    {sides[cell.band.side].words} {cell.band.text}, the band of {cell.band.goal}
                  </>
                )}
              </span>
              <small>{axisEnd(frame, scale.high)}</small>
            </div>
          </div>
        ))}
      </div>
    </div>
  );
}
