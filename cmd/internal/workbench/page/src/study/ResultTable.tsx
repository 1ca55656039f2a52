import { useMemo, useState } from "preact/hooks";
import { collator, count } from "../core/words";
import type { Cell, Link } from "../protocol";
import { Button } from "../ui/Button";
import { TextInput } from "../ui/inputs";
import { type Sort, SortButton, sortState } from "../ui/SortButton";
import { DownloadLink } from "../ui/TakeAway";

/** A table starts with about this many cells, and grows by as many. */
const page = 1500;
const filteredFrom = 15;

function sorted(rows: Cell[][], { column, descending }: Sort): Cell[][] {
  // Figures come before words, and empty cells last, whichever way the sort goes.
  const rank = (cell?: Cell) => (cell?.order !== undefined ? 0 : cell?.text ? 1 : 2);
  return rows.toSorted(({ [column]: a }, { [column]: b }) => {
    const rising = (a?.order ?? 0) - (b?.order ?? 0) || collator.compare(a?.text ?? "", b?.text ?? "");
    return rank(a) - rank(b) || (descending ? -rising : rising);
  });
}

export function ResultTable({ columns, rows, csv }: { columns: string[]; rows: Cell[][]; csv?: Link }) {
  const [sort, setSort] = useState<Sort>();
  const [filter, setFilter] = useState("");
  const [pages, setPages] = useState(1);
  const kept = useMemo(() => {
    const found = rows.filter((row) => row.some(({ text }) => text.toLowerCase().includes(filter.toLowerCase())));
    return sort ? sorted(found, sort) : found;
  }, [rows, sort, filter]);
  const shown = kept.slice(0, pages * Math.max(20, Math.floor(page / columns.length)));

  // Margins are given one width in a column, so that the figures line up.
  const layout = useMemo(
    () =>
      (rows[0] ?? columns).map((_, column) => ({
        class: rows.some((row) => row[column]?.order !== undefined) ? "number" : "",
        margin: rows.reduce((most, row) => Math.max(most, row[column]?.margin?.length ?? 0), 0),
      })),
    [rows],
  );
  return (
    <div class="result-table">
      <div class="table-scroll">
        <table class="table">
          <thead>
            <tr>
              {columns.map((title, column) => (
                <th key={column} scope="col" class={layout[column]?.class} aria-sort={sortState(sort, column)}>
                  <SortButton title={title} column={column} sort={sort} onSort={setSort} />
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {shown.map((row, line) => (
              <tr key={line}>
                {row.map(({ text, margin, interval }, column) => (
                  <td key={column} class={layout[column]?.class} title={interval}>
                    {text}
                    {layout[column]?.margin ? (
                      <small style={{ width: `${layout[column].margin}ch` }}>{margin}</small>
                    ) : null}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <div class="block-tools">
        {rows.length >= filteredFrom && (
          <TextInput
            label="Filter the rows"
            placeholder={`Filter ${count(rows.length, "row")}`}
            width={16}
            value={filter}
            onChange={setFilter}
          />
        )}
        {shown.length < kept.length && (
          <Button look="quiet" onClick={() => setPages(pages + 1)}>
            Show more of the other {count(kept.length - shown.length, "row")}
          </Button>
        )}
        {csv && <DownloadLink link={csv} label="CSV" />}
      </div>
    </div>
  );
}
