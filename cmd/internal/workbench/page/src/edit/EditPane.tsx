import { go, view } from "../core/view";
import { count } from "../core/words";
import type { Game, TableRequest } from "../protocol";
import { Rules } from "../rules/Rules";
import { ProblemList } from "../ui/Problems";
import { Banner } from "../ui/states";
import { Tabs } from "../ui/Tabs";
import { Changes } from "./Changes";
import { TableEditor } from "./TableEditor";

const tables: { id: TableRequest["kind"]; label: string }[] = [
  { id: "units", label: "Units" },
  { id: "traits", label: "Traits" },
  { id: "actions", label: "Actions" },
  { id: "params", label: "Params" },
];

export function EditPane({ game }: { game: Game }) {
  const { problems, warnings, outline } = game;
  const wanted = view.edit.value || (outline.units.length > 0 ? "units" : "rules");
  const table = tables.find(({ id }) => id === wanted);
  const mark = problems.length > 0 && <span class="badge problem">{problems.length}</span>;
  return (
    <section class="pane edit-pane" aria-label="The game">
      <div class="pane-head">
        <Tabs
          label="The game"
          tabs={[...tables, { id: "rules", label: "Rules", mark }]}
          current={table?.id ?? "rules"}
          onPick={(edit) => go({ edit, filter: "", sort: "", row: "", column: "" })}
        />
      </div>
      <div class="pane-body" role="tabpanel" aria-label={table?.label ?? "Rules"}>
        {table ? <TableEditor key={table.id} kind={table.id} game={game} /> : <Rules game={game} />}
      </div>
      <div class="edit-problems">
        {problems.length > 0 && (
          <Banner tone="problem">
            <strong>The rules have {count(problems.length, "problem")}.</strong>
            <ProblemList problems={problems} linked />
          </Banner>
        )}
        {problems.length === 0 && warnings.length > 0 && (
          <Banner tone="warning">
            <details>
              <summary>{count(warnings.length, "warning")}</summary>
              <ProblemList problems={warnings} linked />
            </details>
          </Banner>
        )}
      </div>
      <Changes changes={game.changes} />
    </section>
  );
}
