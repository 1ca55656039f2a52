import { broken } from "../core/draft";
import { go, view } from "../core/view";
import type { Game, Outline } from "../protocol";
import { JobView } from "../study/JobView";
import { ResultView } from "../study/ResultView";
import { blank, useForm } from "../study/request";
import { runners, useJob } from "../study/runner";
import { StudyForm } from "../study/StudyForm";
import { Button } from "../ui/Button";
import { Field } from "../ui/inputs";
import { BrokenBanner, showInRules } from "../ui/Problems";
import { Empty } from "../ui/states";
import { Proposals } from "./Proposals";

const mostNames = 24;

function Chips({ label, names }: { label: string; names: string[] }) {
  return (
    <div class="chips">
      <Field label={label}>
        {names.slice(0, mostNames).map((name) => (
          <span key={name} class="chip">
            {name}
          </span>
        ))}
        {names.length > mostNames && <span class="muted">and {names.length - mostNames} more</span>}
      </Field>
    </div>
  );
}

function Unready({ outline: { goals, knobs, encounters, units } }: { outline: Outline }) {
  const goal = `goals:\n  fair: {encounter: ${encounters[0]?.name ?? "ambush"}, win: 55%..75%}`;
  const knob = `tune:\n  ${units.at(-1) ?? "goblin"}.hp: 10..40`;
  return (
    <Empty icon="target" title={goals.length === 0 ? "Tuning needs goals" : "Tuning needs values that it may change"}>
      <p>It looks for a small change that meets your goals. Add lines like these to the rules.</p>
      <pre>{[goals.length === 0 && goal, knobs.length === 0 && knob].filter(Boolean).join("\n")}</pre>
      <Button onClick={() => showInRules()}>Open the rules</Button>
    </Empty>
  );
}

export function Tune({ game: { outline } }: { game: Game }) {
  const ran = view.tune.value;
  const form = useForm("tune", ran, () => blank("tune"));
  const job = useJob(runners.tune, ran);
  if (!broken.value && (outline.goals.length === 0 || outline.knobs.length === 0)) return <Unready outline={outline} />;

  function run(packed: string) {
    runners.tune.run(packed);
    go({ tune: packed, rejected: "" });
  }
  return (
    <div class="document">
      <header class="study-head">
        <h2>Tune</h2>
        <p class="muted">Which small change meets the goals?</p>
      </header>
      <StudyForm form={form} outline={outline} flags={[]} action="Propose changes" onRun={run}>
        <Chips label="The goals" names={outline.goals.map(({ name }) => name)} />
        <Chips label="What may change" names={outline.knobs} />
      </StudyForm>
      {!job && broken.value && <BrokenBanner stale={false} />}
      {!job && !broken.value && (
        <p class="note hint">
          Both lists are in the rules, under goals and tune. You accept or reject each change that is proposed.
        </p>
      )}
      {job && (
        <JobView job={job} runner={runners.tune}>
          {(result) => (
            <>
              {result.proposals.length > 0 && <Proposals key={result.id} result={result} asked={ran} />}
              <ResultView result={result} />
            </>
          )}
        </JobView>
      )}
    </div>
  );
}
