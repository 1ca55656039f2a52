import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { say } from "../core/toasts";
import { useListener } from "../core/useListener";
import { count } from "../core/words";
import type { Change, Row, Setting } from "../protocol";
import { nextSort, type Sort, SortButton, sortState } from "../ui/SortButton";
import { CellInput } from "./CellInput";
import { type Cells, enter, type Place } from "./cells";
import { type Block, copied, filled, pasted, setting, span } from "./clipboard";
import { cellId, SheetRow } from "./SheetRow";
import { columnWidths, moved, reveal, rowHeight, useWindow } from "./sheetLayout";

interface Props {
  cells: Cells;
  rows: Row[];
  cursor: Place;
  /** By path. */
  changes: Map<string, Change>;
  sort?: Sort;
  onMove: (place: Place) => void;
  onSort: (sort?: Sort) => void;
  onEdit: (work: Promise<void>) => void;
}

function placeOf(event: Event): Place | undefined {
  const cell = (event.target as Element).closest<HTMLElement>("[data-column]");
  return cell ? { row: Number(cell.parentElement?.dataset.row), column: Number(cell.dataset.column) } : undefined;
}

/** A spreadsheet's grid. Only the rows in sight are in the document. */
export function Sheet({ cells, rows, cursor, changes, sort, onMove, onSort, onEdit }: Props) {
  const box = useRef<HTMLDivElement>(null);
  const [corner, setCorner] = useState<Place>();
  const [editing, setEditing] = useState<{ text: string; typed: boolean }>();
  const shown = useWindow(box, rows.length);
  const widths = useMemo(() => columnWidths(cells), [cells.titles.join("\n")]);
  const last = { row: rows.length - 1, column: cells.titles.length - 1 };
  const far = corner && corner.row <= last.row ? corner : cursor;
  const block: Block = {
    top: Math.min(cursor.row, far.row),
    bottom: Math.max(cursor.row, far.row),
    left: Math.min(cursor.column, far.column),
    right: Math.max(cursor.column, far.column),
  };
  const row = rows[cursor.row] as Row;

  useLayoutEffect(() => reveal(box.current, far, widths), [far.row, far.column]);
  useLayoutEffect(() => setCorner(undefined), [rows.length, sort?.column, sort?.descending]);

  function select(place: Place, isExtending: boolean) {
    setCorner(isExtending ? place : undefined);
    if (!isExtending) onMove(place);
  }
  function send(set: Setting[]) {
    if (set.length > 0) onEdit(enter(set));
  }
  function startEditing(typed = false) {
    if (cursor.column > 0) setEditing({ text: typed ? "" : cells.at(row, cursor.column).text, typed });
  }
  function finishEditing(value: string | undefined, key?: string) {
    setEditing(undefined);
    if (value !== undefined) send(setting(cells, row, cursor.column, value.trim()));
    if (key === undefined) return;
    box.current?.focus();
    select(moved(cursor, key, false, last, 0) ?? cursor, false);
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.target !== box.current) return;
    const { key, shiftKey, altKey } = event;
    const chord = (event.ctrlKey || event.metaKey) && !altKey;
    const page = Math.floor((box.current?.clientHeight ?? 0) / rowHeight) - 2;
    const next = altKey ? undefined : moved(shiftKey ? far : cursor, key, chord, last, page);
    const beside = cursor.column + (shiftKey ? -1 : 1);
    if (next) select(next, shiftKey);
    else if (key === "Tab" && beside >= 0 && beside <= last.column) select({ ...cursor, column: beside }, false);
    else if (key === "Enter" || key === "F2") startEditing();
    else if (key === "Escape") setCorner(undefined);
    else if (key === "Delete" || key === "Backspace") send(filled(cells, rows, block, () => ""));
    else if (chord && key === "d") send(filled(cells, rows, block, (c) => cells.at(rows[block.top] as Row, c).text));
    else if (chord && key === "a") {
      onMove({ row: 0, column: 0 });
      setCorner(last);
    } else if (altKey && event.code === "KeyS") onSort(nextSort(sort, cursor.column));
    // The input has the focus before the browser types the character, so that accents work too.
    else if ((key.length === 1 || key === "Dead") && !chord && cursor.column > 0) return startEditing(true);
    else return;
    event.preventDefault();
  }

  async function paste(text: string) {
    const set = text ? pasted(cells, rows, block, text) : [];
    if (set.length > 0) await enter(set);
    say("done", set.length > 0 ? `The paste changed ${count(set.length, "cell")}.` : "The paste changed no cell.");
  }
  // Where no text is selected, browsers send these to the document and not to what has the focus.
  function onClipboard(event: ClipboardEvent) {
    if (document.activeElement !== box.current) return;
    event.preventDefault();
    if (event.type === "copy") event.clipboardData?.setData("text/plain", copied(cells, rows, block));
    else onEdit(paste(event.clipboardData?.getData("text/plain") ?? ""));
  }
  useListener("copy", onClipboard);
  useListener("paste", onClipboard);

  function onPointer(event: MouseEvent, isExtending: boolean) {
    const place = placeOf(event);
    if (!place || event.buttons !== 1 || event.target instanceof HTMLInputElement) return;
    // The cell that is being edited is sent before the cursor leaves it.
    if (!isExtending) box.current?.focus();
    if (document.activeElement === box.current) select(place, isExtending);
  }

  const places = [...new Set([...span(shown.first, shown.last), cursor.row])].sort((a, b) => a - b);
  return (
    <div
      ref={box}
      class="sheet"
      role="grid"
      data-main
      tabIndex={0}
      aria-label={`The ${cells.kind}`}
      aria-rowcount={rows.length + 1}
      aria-multiselectable
      aria-activedescendant={cellId(cursor)}
      style={{ "--columns": widths.map((width) => `${width}px`).join(" "), "--row": `${rowHeight}px` }}
      onKeyDown={onKeyDown}
      onMouseDown={(event) => onPointer(event, event.shiftKey)}
      onMouseMove={(event) => onPointer(event, true)}
      onDblClick={(event) => placeOf(event) && !editing && startEditing()}
    >
      <div
        class="sheet-rows"
        style={{ height: `${(rows.length + 1) * rowHeight}px`, width: `${widths.reduce((a, b) => a + b)}px` }}
      >
        <div class="sheet-head" role="row" aria-rowindex={1}>
          {cells.titles.map((title, column) => (
            <div
              key={column}
              role="columnheader"
              aria-sort={sortState(sort, column)}
              class={column === cursor.column ? "current" : ""}
            >
              <SortButton title={title} column={column} sort={sort} tabIndex={-1} onSort={onSort} />
            </div>
          ))}
        </div>
        {places.map((place) => {
          const isSelected = place >= block.top && place <= block.bottom;
          const input = editing && place === cursor.row && <CellInput {...editing} onFinish={finishEditing} />;
          return (
            <SheetRow
              key={place}
              cells={cells}
              row={rows[place] as Row}
              place={place}
              changes={changes}
              cursor={place === cursor.row ? cursor.column : -1}
              left={isSelected ? block.left : -1}
              right={isSelected ? block.right : -1}
              input={input}
            />
          );
        })}
      </div>
    </div>
  );
}
