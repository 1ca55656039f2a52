// The overview's cell in hand, for the mouse and the keyboard.
import { adjust } from "../core/view";
import { showFight } from "../fight/request";
import type { Frame } from "./grid";

/** An encounter, and a value of the path. */
export interface Selected {
  row: number;
  column: number;
}

export interface CellsProps {
  frame: Frame;
  path: string;
  figure: string;
  skill: string;
  selected: Selected;
}

export function openFight(
  { frame, path, skill }: Omit<CellsProps, "figure" | "selected">,
  { row, column }: Selected,
  find: string,
) {
  const set = path ? [{ path, value: frame.values[column] ?? "" }] : [];
  showFight({ encounter: frame.rows[row]?.encounter ?? "", set, skill, find, seed: 0 });
}

/** The attributes of a cell. `moves` says how each arrow key changes the row and the column. */
export function selectable(props: CellsProps, place: Selected, moves: Record<string, [number, number]>) {
  const { frame, selected, figure } = props;
  const isSelected = place.row === selected.row && place.column === selected.column;
  // The fight to see is the one that happens more often.
  const win = figure === "" || figure === "win" ? frame.rows[place.row]?.cells[place.column]?.figure?.value : undefined;
  const open = () => openFight(props, place, (win ?? 1) < 0.5 ? "loss" : "win");
  return {
    "data-cell": `${place.row},${place.column}`,
    "data-main": isSelected || undefined,
    "aria-selected": isSelected,
    onFocus: () => adjust({ encounter: frame.rows[place.row]?.encounter, value: frame.values[place.column] }),
    onDblClick: open,
    onKeyDown(event: KeyboardEvent) {
      const move = event.altKey ? undefined : moves[event.key];
      if (event.key === "Enter") open();
      if (!move) return;
      event.preventDefault();
      document.querySelector<HTMLElement>(`[data-cell="${place.row + move[0]},${place.column + move[1]}"]`)?.focus();
    },
  };
}
