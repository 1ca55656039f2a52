import { useLayoutEffect } from "preact/hooks";
import { broken, revision } from "../core/draft";
import { view } from "../core/view";
import type { Game } from "../protocol";
import { Button } from "../ui/Button";
import { BrokenBanner, FailureBanner, showInRules } from "../ui/Problems";
import { Empty, Loading } from "../ui/states";
import { Baseline } from "./Baseline";
import { CellBar } from "./CellBar";
import { EncounterList } from "./EncounterList";
import { Goals } from "./Goals";
import { GridControls } from "./GridControls";
import { GridTable } from "./GridTable";
import { type Frame, grid, gridRequest, startGrid, stopGrid } from "./grid";
import { Legend } from "./marks";

/** The cell in hand: the one that the view names, or else the first encounter's own. */
function selected(frame: Frame) {
  const row = Math.max(
    0,
    frame.rows.findIndex(({ encounter }) => encounter === view.encounter.value),
  );
  const named = frame.values.indexOf(view.value.value);
  return { row, column: named >= 0 ? named : Math.max(0, frame.values.indexOf(frame.rows[row]?.own ?? "")) };
}

export function Overview({ game }: { game: Game }) {
  const request = gridRequest(game.outline);
  const key = JSON.stringify([game.file, request]);
  const lacksRange = request.path !== "" && request.range === "";
  const canFight = !broken.value && !lacksRange && game.outline.encounters.length > 0;
  const start = () => startGrid(key, revision.value, request);

  useLayoutEffect(() => {
    const last = grid.peek();
    const isKnown = last?.key === key && last.revision === revision.value && last.status === "done";
    if (canFight && !isKnown) start();
    return stopGrid;
  }, [key, revision.value, canFight]);

  const now = grid.value?.key === key ? grid.value : undefined;
  const frame = now?.frame;
  const isStale = broken.value || (frame !== undefined && frame.revision < revision.value);
  const Cells = request.path ? GridTable : EncounterList;
  return (
    <div class="overview" data-figure={request.figure || "win"} data-status={isStale ? "stale" : now?.status}>
      <GridControls
        outline={game.outline}
        request={request}
        grid={now}
        isStale={isStale}
        onStart={canFight ? start : undefined}
      />
      {broken.value && <BrokenBanner stale={frame !== undefined} />}
      {!broken.value && now?.failure && <FailureBanner failure={now.failure} />}
      {frame && frame.rows.length > 0 ? (
        <div class={`overview-body ${isStale ? "stale" : ""}`}>
          <aside>
            <Goals
              goals={frame.goals}
              names={game.outline.goals}
              isOld={now?.oldGoals}
              isBusy={now?.oldGoals && now.status === "running"}
            />
            <Baseline game={game} />
          </aside>
          <div class="overview-cells">
            <Cells
              frame={frame}
              path={request.path}
              figure={request.figure}
              skill={request.skill}
              selected={selected(frame)}
            />
            <Legend frame={frame} path={request.path} />
            {!request.path && frame.rows.length < 4 && (
              <p class="note hint">
                To see a curve, choose something after "by", or pick a number in a table and press Vary.
              </p>
            )}
          </div>
          <CellBar frame={frame} request={request} selected={selected(frame)} />
        </div>
      ) : lacksRange ? (
        <Empty icon="curve" title={`Which values of ${request.path}?`}>
          <p>Type a range above, such as 1..20, or 0%..50% step 5%, or sword, axe.</p>
        </Empty>
      ) : !broken.value && !canFight ? (
        <Empty icon="swords" title="No one fights yet">
          <p>An encounter says who meets whom. Add one to the rules, and its odds appear here.</p>
          <pre>{"encounters:\n  ambush: {players: knight, monsters: 3 goblin}"}</pre>
          <Button onClick={() => showInRules()}>Open the rules</Button>
        </Empty>
      ) : (
        now?.status === "running" && <Loading>Fighting…</Loading>
      )}
    </div>
  );
}
