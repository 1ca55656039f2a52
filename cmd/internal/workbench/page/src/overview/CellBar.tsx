import { game } from "../core/draft";
import { count } from "../core/words";
import { ConditionForm } from "../fight/ConditionForm";
import type { GridRequest } from "../protocol";
import { Button } from "../ui/Button";
import { Popover } from "../ui/Popover";
import type { Frame } from "./grid";
import { sides } from "./marks";
import { openFight, type Selected } from "./selection";

/** The cell in hand in words, and the fights that lie behind it. */
export function CellBar({ frame, request, selected }: { frame: Frame; request: GridRequest; selected: Selected }) {
  const row = frame.rows[selected.row];
  const { figure, fights = 0, difference, real, band, old } = row?.cells[selected.column] ?? {};
  const open = (find: string) => openFight({ frame, ...request }, selected, find);
  const isBroken = (game.value?.problems.length ?? 0) > 0;
  const parts = [
    figure && `${figure.interval} from ${count(fights, "fight")}`,
    figure && band && `${sides[band.side].words} ${band.text}`,
    difference && `change ${difference.text} ${difference.margin}, ${real ? "beyond noise" : "may be noise"}`,
  ].filter(Boolean);
  return (
    <div class="cell-bar">
      <div class={`cell-words ${old ? "old" : ""}`}>
        <b class="clipped">
          {row?.encounter}
          {request.path && `, ${request.path} = ${frame.values[selected.column]}`}
          {figure && `: ${figure.text}`}
        </b>
        <span class="muted clipped" title={parts.join("; ")}>
          {parts.join("; ") || "No figure yet"}
        </span>
      </div>
      <Button disabled={isBroken} onClick={() => open("win")}>
        Typical win
      </Button>
      <Button disabled={isBroken} onClick={() => open("loss")}>
        Typical loss
      </Button>
      <Popover icon="search" title="Find a fight that meets a condition" disabled={isBroken}>
        <div class="stack">
          <span class="caption">Find a fight in which</span>
          <ConditionForm value="" onFind={open} />
        </div>
      </Popover>
    </div>
  );
}
