import { Icon } from "./Icon";

export interface Sort {
  column: number;
  descending: boolean;
}

export function sortState(sort: Sort | undefined, column: number) {
  if (sort?.column !== column) return undefined;
  return sort.descending ? "descending" : "ascending";
}

interface Props {
  title: string;
  column: number;
  sort?: Sort;
  tabIndex?: number;
  onSort: (sort?: Sort) => void;
}

/** Goes from the given order to ascending, descending and back. */
export function nextSort(sort: Sort | undefined, column: number): Sort | undefined {
  const now = sortState(sort, column);
  return now === "descending" ? undefined : { column, descending: now === "ascending" };
}

export function SortButton({ title, column, sort, tabIndex, onSort }: Props) {
  const now = sortState(sort, column);
  return (
    <button
      type="button"
      class="sort"
      title={`Sort by ${title}`}
      tabIndex={tabIndex}
      onClick={() => onSort(nextSort(sort, column))}
    >
      <span class="clipped">{title}</span>
      {now && <Icon name={now === "ascending" ? "above" : "below"} />}
    </button>
  );
}
