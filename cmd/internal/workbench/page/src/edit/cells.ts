// A table as the designer sees it: its cells, with any values that are on their way, in the order asked for.
import { signal } from "@preact/signals";
import { edit } from "../core/draft";
import { collator, nameKey } from "../core/words";
import type { Row, Setting, Table, TableRequest } from "../protocol";
import type { Sort } from "../ui/SortButton";
import { plainNumber } from "./numbers";

/** By path, values that were entered, and the revision from which tables hold them. */
const entered = signal(new Map<string, { value: string; revision: number }>());

/** Column 0 is the name, so a table's columns count from 1. */
export interface Place {
  row: number;
  column: number;
}

export interface Cell {
  path: string;
  /** Empty if the row does not set it. */
  own: string;
  /** Its own value, or else what it inherits. */
  text: string;
}

export class Cells {
  readonly titles: string[];
  private readonly entered = entered.value;

  constructor(
    readonly kind: TableRequest["kind"],
    readonly table: Table,
  ) {
    this.titles = ["name", ...table.columns];
  }

  at(row: Row, column: number): Cell {
    if (column === 0) return { path: "", own: row.name, text: row.name };
    const title = this.titles[column] ?? "";
    const path = this.kind === "params" ? row.path : `${row.path}.${title}`;
    const sent = this.entered.get(path);
    const own = sent && sent.revision > this.table.revision ? sent.value : (row.cells[column - 1] ?? "");
    const inherited = row.inherited && Object.hasOwn(row.inherited, title) ? row.inherited[title] : "";
    return { path, own, text: own || inherited || "" };
  }

  column(title: string): number {
    return this.titles.findIndex((other) => nameKey(other) === nameKey(title));
  }

  /** The places in the table of the rows to show, in order. */
  arrange(filter: string, sort?: Sort): number[] {
    const tests = this.tests(filter);
    const kept = this.table.rows.flatMap((row, place) => {
      if (!tests.every((test) => test(row))) return [];
      const text = sort ? this.at(row, sort.column).text : "";
      return { place, text, number: plainNumber(text) };
    });
    // Numbers come before formulas, and empty cells last, whichever way the sort goes.
    const rank = ({ text, number }: (typeof kept)[number]) => (number !== undefined ? 0 : text ? 1 : 2);
    const way = sort?.descending ? -1 : 1;
    if (sort) {
      kept.sort(
        (a, b) => rank(a) - rank(b) || way * ((a.number ?? 0) - (b.number ?? 0) || collator.compare(a.text, b.text)),
      );
    }
    return kept.map(({ place }) => place);
  }

  /** A filter is words, which any cell may hold, and comparisons such as hp > 50. */
  private tests(filter: string): ((row: Row) => boolean)[] {
    const terms = filter
      .toLowerCase()
      .replace(/\s*([<>]=?|=)\s*/g, "$1")
      .split(/\s+/)
      .filter(Boolean);
    return terms.map((term) => {
      const [, title = "", relation = "", bound = ""] = /^(.+?)([<>]=?|=)(.*)$/.exec(term) ?? [];
      const column = this.column(title);
      if (column >= 0) return (row) => bound === "" || holds(this.at(row, column).text, relation, bound);
      return (row) => [row.name, row.group, ...row.cells].some((text) => text.toLowerCase().includes(term));
    });
  }
}

function holds(text: string, relation: string, bound: string): boolean {
  const [a, b] = [plainNumber(text), plainNumber(bound)];
  if (a === undefined || b === undefined) return relation === "=" && nameKey(text) === nameKey(bound);
  return relation.includes(a === b ? "=" : a < b ? "<" : ">");
}

/** Shows the values at once. If `send` fails, they go again. */
async function show(set: Setting[], send: () => Promise<number | undefined>) {
  const sent = set.map(
    ({ path, value }) =>
      [path, { value, revision: Number.POSITIVE_INFINITY }] as [string, { value: string; revision: number }],
  );
  entered.value = new Map([...entered.peek(), ...sent]);
  let revision = 0;
  try {
    revision = (await send()) ?? 0;
  } finally {
    for (const [, entry] of sent) entry.revision = revision;
    entered.value = new Map(entered.peek());
  }
}

export function enter(set: Setting[]): Promise<void> {
  return show(set, async () => (await edit({ set }))?.revision);
}

/** Each edit cancels the overview's fights, so a drag pauses between edits to let a figure through. */
const pause = 140;
let sliding: Promise<unknown> = Promise.resolve();
const latest = new Map<string, Setting>();

/** Like `enter`, but a value that a later one overtakes is never sent. */
export function slide(setting: Setting): Promise<void> {
  latest.set(setting.path, setting);
  return show([setting], () => {
    const turn = sliding.then(() => (latest.get(setting.path) === setting ? edit({ set: [setting] }) : undefined));
    sliding = turn.then((state) => state && new Promise((resume) => setTimeout(resume, pause))).catch(() => {});
    return turn.then((state) => state?.revision);
  });
}
