// Blocks of cells, as spreadsheets put them on the clipboard.
import { Refusal } from "../core/api";
import { count, nameKey } from "../core/words";
import type { Row, Setting } from "../protocol";
import type { Cells } from "./cells";

/** The first and last of the selected rows and columns. */
export interface Block {
  top: number;
  bottom: number;
  left: number;
  right: number;
}

export function span(first: number, last: number): number[] {
  return Array.from({ length: last - first + 1 }, (_, i) => first + i);
}

export function copied(cells: Cells, rows: Row[], { top, bottom, left, right }: Block): string {
  const quoted = (text: string) => (/^"|[\t\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
  const line = (row: Row) =>
    span(left, right)
      .map((column) => quoted(cells.at(row, column).text))
      .join("\t");
  return rows
    .slice(top, bottom + 1)
    .map(line)
    .join("\n");
}

function parsed(text: string): string[][] {
  const lines: string[][] = [[]];
  const whole = `${text.replace(/\r\n?/g, "\n").replace(/\n$/, "")}\n`;
  for (const [, quoted, plain = "", end] of whole.matchAll(/(?:"((?:[^"]|"")*)"|([^\t\n]*))([\t\n])/g)) {
    lines.at(-1)?.push((quoted?.replaceAll('""', '"') ?? plain).trim());
    if (end === "\n") lines.push([]);
  }
  return lines.slice(0, -1);
}

function refuse(reason: string): never {
  throw new Refusal({ message: `Nothing was pasted. ${reason}`, problems: [] }, 0);
}

/** The setting that gives a cell a value, unless it has that value already. */
export function setting(cells: Cells, row: Row, column: number, value: string): Setting[] {
  const { path, own, text } = cells.at(row, column);
  return column === 0 || value === own || value === text ? [] : [{ path, value }];
}

export function filled(cells: Cells, rows: Row[], block: Block, value: (column: number) => string): Setting[] {
  const columns = span(block.left, block.right);
  return rows
    .slice(block.top, block.bottom + 1)
    .flatMap((row) => columns.flatMap((c) => setting(cells, row, c, value(c))));
}

/**
 * What a paste changes. One value fills the selection, and a block starts at its corner. But a first line of titles
 * picks the columns, and a column of names picks the rows, so a designer's own sheet may be in any order.
 */
export function pasted(cells: Cells, rows: Row[], block: Block, text: string): Setting[] {
  const [first = [], ...rest] = parsed(text);
  if (rest.length === 0 && first.length === 1) return filled(cells, rows, block, () => first[0] ?? "");

  const titled = first.map((title) => cells.column(title));
  const hasTitles =
    rest.length > 0 &&
    titled.filter((column) => column >= 0).length > first.length / 2 - 0.5 &&
    titled.some((column) => column > 0);
  const lines = hasTitles ? rest : [first, ...rest];
  const width = Math.max(...lines.map((line) => line.length));
  // A sheet calls its column of names anything, or nothing.
  const columns = hasTitles ? titled.with(0, Math.max(0, titled[0] ?? 0)) : span(block.left, block.left + width - 1);
  if (columns.includes(-1)) refuse(`This table has no column "${first[columns.indexOf(-1)]}".`);
  if (width > columns.length || columns.some((column) => column >= cells.titles.length)) {
    refuse(`The block is ${count(width, "column")} wide, and does not fit there.`);
  }

  const names = columns.indexOf(0);
  const byName = Map.groupBy(cells.table.rows, (row) => nameKey(row.name));
  const wanted = lines.flatMap((line, offset) => {
    let row = rows[block.top + offset];
    const name = line[names] ?? "";
    if (names >= 0 && line.every((value) => value === "")) return [];
    if (names >= 0 && (!row || nameKey(row.name) !== nameKey(name))) {
      const [only, another] = byName.get(nameKey(name)) ?? [];
      if (!only) refuse(`There is no row "${name}". Add it first, or drop the whole file on the page.`);
      if (another) refuse(`Several rows are called "${name}". Paste without the names.`);
      row = only;
    }
    const found = row ?? refuse(`The block is ${count(lines.length, "row")} high, and does not fit there.`);
    return line.map((value, place) => ({ row: found, column: columns[place] ?? 0, value }));
  });

  // A cell that inherits its value goes on doing so, unless the paste changes what it inherits.
  const changed = new Set(
    wanted.flatMap(({ row, column, value }) => setting(cells, row, column, value)).map(({ path }) => path),
  );
  const like = cells.column("like");
  const isChanged = (row: Row, column: number): boolean => {
    const { path, own } = cells.at(row, column);
    if (changed.has(path)) return true;
    if (own || like < 0) return false;
    const link = cells.at(row, like);
    const parent = byName.get(nameKey(link.own.replace(/^"(.*)"$/, "$1")))?.[0];
    return changed.has(link.path) || (parent !== undefined && isChanged(parent, column));
  };
  return wanted.flatMap(({ row, column, value }) => {
    const { path, own } = cells.at(row, column);
    return column > 0 && value !== own && isChanged(row, column) ? { path, value } : [];
  });
}
