import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import type { Change, Row } from "../protocol";
import type { Cells, Place } from "./cells";

import { rowHeight } from "./sheetLayout";

interface Props {
  cells: Cells;
  row: Row;
  place: number;
  changes: Map<string, Change>;
  /** Columns, or -1 if the cursor or the selection is in other rows. */
  cursor: number;
  left: number;
  right: number;
  /** Stands in the cursor's cell while that is edited. */
  input: ComponentChildren;
}

/** Numbers, dice and sums of them stand to the right. */
const arithmetic = /^[\d\s+*/.%_()!d-]+s?$/;

export function cellId({ row, column }: Place): string {
  return `cell-${row}-${column}`;
}

export function SheetRow({ cells, row, place, changes, cursor, left, right, input }: Props) {
  const shown = cells.titles.map((_, column) => {
    const { path, own, text } = cells.at(row, column);
    return { text, inherited: !own, before: path ? changes.get(path)?.before : undefined };
  });

  // Most rows are the same after a scroll or an edit, and Preact skips elements that it has seen.
  return useMemo(
    () => (
      <div
        class="sheet-row"
        role="row"
        aria-rowindex={place + 2}
        data-row={place}
        style={{ top: `${(place + 1) * rowHeight}px` }}
      >
        {shown.map(({ text, inherited, before }, column) => {
          const marks = {
            cursor: column === cursor,
            inherited,
            edited: before !== undefined,
            number: arithmetic.test(text),
          };
          return (
            <div
              key={column}
              id={cellId({ row: place, column })}
              role={column === 0 ? "rowheader" : "gridcell"}
              aria-selected={column >= left && column <= right}
              data-column={column}
              class={Object.entries(marks)
                .flatMap(([mark, has]) => (has ? mark : []))
                .join(" ")}
              title={before === undefined ? text : `${text}\nwas ${before || "not set"}`}
            >
              {column === 0 && row.group && <small>{row.group} </small>}
              {text}
              {column === cursor && input}
            </div>
          );
        })}
      </div>
    ),
    [JSON.stringify(shown), row.group, place, cursor, left, right, input],
  );
}
