import { adjust, view } from "../core/view";
import { EditPane } from "../edit/EditPane";
import type { Game } from "../protocol";
import { ResultPane } from "./ResultPane";

const [least, most] = [25, 62];

/** The percent of the width that the editing pane has. At 0 it is put away. */
function split(): number {
  const usual = view.edit.value === "rules" ? 45 : 38;
  const percent = Number(view.split.value || usual);
  return percent === 0 ? 0 : Math.min(most, Math.max(least, percent || usual));
}

function moveTo(percent: number) {
  adjust({ split: Math.min(most, Math.max(least, percent)).toFixed(1) });
}

const moves: Record<string, number> = { ArrowLeft: -2, ArrowRight: 2 };

/** The game on the left, and what comes of it on the right. */
export function Bench({ game }: { game: Game }) {
  const percent = split();
  return (
    <main class="bench" style={{ gridTemplateColumns: percent ? `${percent}% auto minmax(0, 1fr)` : "minmax(0, 1fr)" }}>
      {percent > 0 && (
        <>
          <EditPane game={game} />
          <hr
            class="splitter"
            tabIndex={0}
            aria-label="Width of the editing pane"
            aria-orientation="vertical"
            aria-valuenow={percent}
            aria-valuemin={least}
            aria-valuemax={most}
            onKeyDown={({ key }) => moveTo(percent + (moves[key] ?? 0))}
            onDblClick={() => adjust({ split: "" })}
            onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
            onPointerMove={({ currentTarget, pointerId, clientX }) => {
              if (currentTarget.hasPointerCapture(pointerId)) moveTo((100 * clientX) / innerWidth);
            }}
          />
        </>
      )}
      <ResultPane game={game} />
    </main>
  );
}
