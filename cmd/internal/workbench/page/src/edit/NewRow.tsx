import { useState } from "preact/hooks";
import { failureOf } from "../core/api";
import { edit } from "../core/draft";
import { adjust } from "../core/view";
import { nameKey } from "../core/words";
import type { Failure, Row, TableRequest } from "../protocol";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Field, options, Select, TextInput } from "../ui/inputs";
import { FailureBanner } from "../ui/Problems";

interface Props {
  kind: TableRequest["kind"];
  rows: Row[];
  /** The row in hand, which the new one starts from. */
  current?: Row;
}

export function NewRow(props: Props) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button look="quiet" icon="plus" title="Add a row" onClick={() => setOpen(true)} />
      {isOpen && <NewRowDialog {...props} onClose={() => setOpen(false)} />}
    </>
  );
}

function NewRowDialog({ kind, rows, current, onClose }: Props & { onClose: () => void }) {
  const starts = { units: current?.name, actions: current?.name, traits: (current ?? rows[0])?.group, params: "1" };
  const [name, setName] = useState("");
  // What it is like, a trait's group, or a param's value.
  const [basis, setBasis] = useState(starts[kind] ?? "");
  const [failure, setFailure] = useState<Failure>();
  const isTaken = rows.some((row) => nameKey(row.name) === nameKey(name) && (kind !== "traits" || row.group === basis));
  // A path finds such a name once it is there, but cannot make one.
  const hasDot = name.includes(".");

  async function add() {
    const path = [kind, ...(kind === "traits" ? [basis] : []), name.trim()].join(".");
    const like =
      kind !== "traits" && basis ? `like: ${/^[\p{L}\w ]+$/u.test(basis) ? basis : JSON.stringify(basis)}` : "";
    try {
      await edit({ set: [{ path, value: kind === "params" ? basis : `{${like}}` }] });
    } catch (error) {
      setFailure(failureOf(error));
      return;
    }
    adjust({ row: path, filter: "" });
    onClose();
  }
  const label = { units: "Like", actions: "Like", traits: "Group", params: "Value" }[kind];
  const choices =
    kind === "traits"
      ? options([...new Set(rows.map(({ group }) => group))])
      : [{ value: "", label: "Nothing" }, ...options(rows.map((row) => row.name))];
  return (
    <Dialog
      title={`A new ${kind.slice(0, -1)}`}
      action={{ label: "Add it", disabled: !name.trim() || isTaken || hasDot, run: add }}
      onClose={onClose}
    >
      <Field label="Name">
        <TextInput label="Name" value={name} onChange={setName} />
      </Field>
      {isTaken && <p class="note">That name is taken.</p>}
      {hasDot && !isTaken && <p class="note">A name with a dot can be added only under Rules.</p>}
      <Field label={label}>
        {kind === "params" ? (
          <TextInput label={label} value={basis} onChange={setBasis} />
        ) : (
          <Select label={label} options={choices} value={basis} onChange={setBasis} />
        )}
      </Field>
      {failure && <FailureBanner failure={failure} />}
    </Dialog>
  );
}
