// Where a sheet's cells are, in pixels and to the keyboard.
import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Cells, Place } from "./cells";

export const rowHeight = 28;

/** Rows are drawn this far beyond the edges, so that a scroll finds them there. */
const spareRows = 8;

/** The first and last of the rows to draw. */
export function useWindow(box: RefObject<HTMLElement | null>, rows: number) {
  const [top, setTop] = useState(0);
  const [height, setHeight] = useState(0);
  useLayoutEffect(() => {
    const element = box.current as HTMLElement;
    const measure = () => {
      setTop(Math.floor(element.scrollTop / rowHeight));
      setHeight(Math.ceil(element.clientHeight / rowHeight));
    };
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    element.addEventListener("scroll", measure, { passive: true });
    measure();
    return () => observer.disconnect();
  }, []);
  const last = Math.min(rows - 1, top + height + spareRows);
  return { first: Math.max(0, Math.min(top, last - height) - spareRows), last };
}

export function columnWidths(cells: Cells): number[] {
  return cells.titles.map((title, column) => {
    let longest = title.length + 1;
    for (const row of cells.table.rows) {
      longest = Math.max(longest, cells.at(row, column).text.length + (column === 0 ? row.group.length : 0));
    }
    const [letter, padding, widest] = column === 0 ? [7.4, 32, 220] : [6.7, 22, 260];
    return Math.min(widest, Math.max(cells.kind === "params" ? 160 : 60, Math.round(letter * longest) + padding));
  });
}

/** Scrolls a cell clear of the edges, the titles and the names. */
export function reveal(box: HTMLElement | null, { row, column }: Place, widths: number[]) {
  if (!box) return;
  const top = row * rowHeight;
  box.scrollTop = Math.min(top, Math.max(box.scrollTop, top + 2 * rowHeight - box.clientHeight));
  if (column === 0) return;
  const sum = (from: number, to: number) => widths.slice(from, to).reduce((a, b) => a + b, 0);
  box.scrollLeft = Math.min(sum(1, column), Math.max(box.scrollLeft, sum(0, column + 1) - box.clientWidth));
}

/** Where a key leads, if it is one that moves. With `far` it goes to the edge. */
export function moved(from: Place, key: string, far: boolean, last: Place, page: number): Place | undefined {
  const edge = Number.POSITIVE_INFINITY;
  const step = far ? edge : 1;
  const moves: Record<string, [rows: number, columns: number]> = {
    ArrowUp: [-step, 0],
    ArrowDown: [step, 0],
    ArrowLeft: [0, -step],
    ArrowRight: [0, step],
    PageUp: [-page, 0],
    PageDown: [page, 0],
    Home: [far ? -edge : 0, -edge],
    End: [far ? edge : 0, edge],
  };
  const move = moves[key];
  const within = (place: number, most: number) => Math.max(0, Math.min(most, place));
  return move && { row: within(from.row + move[0], last.row), column: within(from.column + move[1], last.column) };
}
