import { useMemo, useState } from "preact/hooks";
import { ask, failureOf } from "../core/api";
import { revision } from "../core/draft";
import { useLatest } from "../core/useLatest";
import { adjust, view } from "../core/view";
import { count } from "../core/words";
import type { Failure, Game, Table, TableRequest } from "../protocol";
import { chooseFile } from "../start/upload";
import { Button } from "../ui/Button";
import { Icon } from "../ui/Icon";
import { TextInput } from "../ui/inputs";
import { FailureBanner, showInRules } from "../ui/Problems";
import type { Sort } from "../ui/SortButton";
import { Empty, Loading } from "../ui/states";
import { DownloadLink } from "../ui/TakeAway";
import { Cells, type Place } from "./cells";
import { NewRow } from "./NewRow";
import { numerals, plainNumber } from "./numbers";
import { Sheet } from "./Sheet";
import { ValueBar } from "./ValueBar";

type Kind = TableRequest["kind"];

const whatIs: Record<Kind, string> = {
  units: "A unit is anyone who fights.",
  traits: "A trait is a class, weapon or perk that changes a unit.",
  actions: "An action is what a unit does on its turn.",
  params: "A param is a number that the whole game shares, such as the level.",
};

export function TableEditor({ kind, game }: { kind: Kind; game: Game }) {
  const { value: table, failure } = useLatest(() => ask("table", { kind }), revision.value);
  if (table && table.rows.length > 0) return <Editor kind={kind} given={table} game={game} />;
  if (!table && !failure) return <Loading>Reading the {kind}…</Loading>;
  return (
    <Empty icon="grid" title={failure ? `The ${kind} cannot be shown` : `This game has no ${kind}`}>
      <p>{failure?.message ?? `${whatIs[kind]} Write one under "${kind}" in the rules.`}</p>
      <div class="row">
        <Button onClick={() => showInRules(game.problems[0])}>Open the rules</Button>
        {kind !== "params" && (
          <Button icon="upload" onClick={chooseFile}>
            Import a spreadsheet
          </Button>
        )}
      </div>
    </Empty>
  );
}

/** The view has the column's title, after a minus if descending. */
function sortOf(cells: Cells, text: string): Sort | undefined {
  const column = cells.titles.indexOf(text.replace(/^-/, ""));
  return column < 0 ? undefined : { column, descending: text.startsWith("-") };
}

/** The table with the columns that no row sets at its end. A column stays where it is when it is then filled. */
function useFilledFirst(given: Table): Table {
  const order = useMemo(() => {
    const isEmpty = given.columns.map((_, column) => given.rows.every(({ cells }) => !cells[column]));
    return given.columns.map((_, column) => column).sort((a, b) => Number(isEmpty[a]) - Number(isEmpty[b]));
  }, [given.columns.join("\n")]);
  return useMemo(() => {
    const arranged = (texts: string[]) => order.map((column) => texts[column] ?? "");
    return {
      ...given,
      columns: arranged(given.columns),
      rows: given.rows.map((row) => ({ ...row, cells: arranged(row.cells) })),
    };
  }, [given]);
}

const isPlain = (text: string): boolean => plainNumber(text) !== undefined;
const hasNumeral = (text: string): boolean => numerals(text).length > 0;

function Editor({ kind, given, game }: { kind: Kind; given: Table; game: Game }) {
  const table = useFilledFirst(given);
  const [refusal, setRefusal] = useState<Failure>();
  const cells = new Cells(kind, table);
  const sort = sortOf(cells, view.sort.value);
  const filter = view.filter.value;

  // An edit neither moves nor hides a row: the order is worked out again only when it is asked for, or the rows change.
  const roster = useMemo(() => table.rows.map(({ path }) => path).join("\n"), [table]);
  const order = useMemo(() => cells.arrange(filter, sort), [roster, filter, view.sort.value]);
  const rows = useMemo(() => order.flatMap((place) => table.rows[place] ?? []), [order, table]);
  const changes = useMemo(() => new Map(game.changes.map((change) => [change.path, change])), [game.changes]);

  // Until the view names a cell, the first number is in hand: a plain one, if the table has any.
  const hasNumber = useMemo(() => (rows.some((row) => row.cells.some(isPlain)) ? isPlain : hasNumeral), [rows]);
  const namedRow = rows.findIndex(({ path }) => path === view.row.value);
  const rowPlace =
    namedRow >= 0
      ? namedRow
      : Math.max(
          0,
          rows.findIndex((row) => row.cells.some(hasNumber)),
        );
  const row = rows[rowPlace];
  const firstNumber = 1 + (row?.cells.findIndex(hasNumber) ?? -1);
  const named = cells.titles.indexOf(view.column.value);
  const cursor = { row: rowPlace, column: named >= 0 ? named : firstNumber };
  const cell = row && cells.at(row, cursor.column);

  function moveTo(place: Place) {
    adjust({ row: rows[place.row]?.path, column: cells.titles[place.column] });
  }
  function watch(work: Promise<void>) {
    moveTo(cursor);
    work.then(
      () => setRefusal(undefined),
      (error) => setRefusal(failureOf(error)),
    );
  }
  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== "f" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    (event.currentTarget as Element).querySelector<HTMLElement>(".filter input")?.focus();
  }
  return (
    <div class="table-editor" onKeyDownCapture={onKeyDown}>
      <div class="toolbar">
        <span class="filter">
          <Icon name="search" />
          <TextInput
            label={`Filter the ${kind}`}
            placeholder={kind === "units" ? "Filter, by name or as hp > 50" : "Filter"}
            value={filter}
            onChange={(filter) => adjust({ filter })}
          />
        </span>
        <span class="muted spacer clipped" role="status">
          {rows.length < table.rows.length && `${rows.length.toLocaleString("en")} of `}
          {count(table.rows.length, "row")}
        </span>
        <NewRow kind={kind} rows={table.rows} current={row} />
        <Button look="quiet" icon="upload" title="Import a CSV, workbook or JSON file" onClick={chooseFile} />
        <DownloadLink link={table.csv} label="CSV" />
      </div>
      <ValueBar
        key={cell?.path}
        name={row?.name ?? ""}
        title={kind === "params" ? (row?.group ?? "") : (cells.titles[cursor.column] ?? "")}
        cell={cell?.path ? cell : undefined}
        before={cell?.path ? changes.get(cell.path)?.before : undefined}
        onEdit={watch}
      />
      {row ? (
        <Sheet
          cells={cells}
          rows={rows}
          cursor={cursor}
          changes={changes}
          sort={sort}
          onMove={moveTo}
          onEdit={watch}
          onSort={(next) => adjust({ sort: next ? `${next.descending ? "-" : ""}${cells.titles[next.column]}` : "" })}
        />
      ) : (
        <Empty icon="search" title="No row fits the filter">
          <Button onClick={() => adjust({ filter: "" })}>Clear the filter</Button>
        </Empty>
      )}
      {refusal && (
        <div class="refusal">
          <FailureBanner
            failure={refusal}
            actions={<Button look="quiet" icon="cross" title="Dismiss" onClick={() => setRefusal(undefined)} />}
          />
        </div>
      )}
    </div>
  );
}
