import { useState } from "preact/hooks";
import { ask, failureOf } from "../core/api";
import { change, game } from "../core/draft";
import { say } from "../core/toasts";
import { useLatest } from "../core/useLatest";
import { go, resetView } from "../core/view";
import { count } from "../core/words";
import type { Failure, ImportRequest, Upload } from "../protocol";
import { Dialog } from "../ui/Dialog";
import { Field, options, Select } from "../ui/inputs";
import { FailureBanner, ProblemList } from "../ui/Problems";
import { Banner } from "../ui/states";
import { ImportColumns } from "./ImportColumns";

/** Shows a file's rows, and lets the designer say what each column is. */
export function ImportDialog({ first, onClose }: { first: Upload; onClose: () => void }) {
  const [asked, setAsked] = useState<ImportRequest>({
    id: first.id,
    tab: first.tab,
    into: first.into,
    columns: first.columns,
  });
  const [refusal, setRefusal] = useState<Failure>();
  const preview = useLatest(async () => ({ asked, upload: await ask("preview", asked) }), asked);
  const upload = preview.value?.upload ?? first;
  const isCurrent = preview.value?.asked === asked;
  const request = { ...asked, columns: asked.columns.length > 0 ? asked.columns : upload.columns };
  const failure = preview.failure ?? refusal;

  function revise(next: Partial<ImportRequest>) {
    setRefusal(undefined);
    setAsked({ ...request, ...next });
  }

  async function add() {
    const hadGame = game.peek() !== undefined;
    try {
      await change("import", request);
    } catch (error) {
      setRefusal(failureOf(error));
      return;
    }
    if (hadGame) go({ screen: "", edit: request.into.split(".")[0], filter: "" });
    else resetView();
    say("done", `Added ${count(upload.rowCount, "row")} from ${upload.name}. Save to keep them.`);
    onClose();
  }

  const action = { label: `Add ${count(upload.rowCount, "row")}`, disabled: !isCurrent, run: add };
  return (
    <Dialog wide title={`Import ${upload.name}`} action={action} onClose={onClose}>
      <div class="fields">
        {upload.tabs.length > 1 && (
          <Field label="Tab">
            <Select
              label="Tab"
              options={options(upload.tabs)}
              value={asked.tab}
              onChange={(tab) => revise({ tab, columns: [] })}
            />
          </Field>
        )}
        <Field label="The rows are">
          <Select
            label="The rows are"
            options={options(upload.intos)}
            value={asked.into}
            onChange={(into) => revise({ into, columns: [] })}
          />
        </Field>
        <p class="muted beside">Check what each column is read as, and correct any that is wrong.</p>
      </div>
      <ImportColumns upload={upload} columns={request.columns} onChange={(columns) => revise({ columns })} />
      {failure && <FailureBanner failure={failure} />}
      {!failure && upload.problems.length > 0 && (
        <Banner tone="warning">
          <strong>As it stands, this would break the rules.</strong> Change a column, or leave it out.
          <ProblemList problems={upload.problems} />
        </Banner>
      )}
      <div>
        <span class="caption">What is added to the rules</span>
        <pre>{upload.entry}</pre>
      </div>
    </Dialog>
  );
}
