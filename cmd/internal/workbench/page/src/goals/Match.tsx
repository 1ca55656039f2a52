import { broken } from "../core/draft";
import { go, view } from "../core/view";
import type { Game } from "../protocol";
import { JobView } from "../study/JobView";
import { Keep } from "../study/Keep";
import { ResultView } from "../study/ResultView";
import { blank, useForm } from "../study/request";
import { runners, useJob } from "../study/runner";
import { StudyForm } from "../study/StudyForm";
import { BrokenBanner } from "../ui/Problems";
import { MatchFields, matchFlags } from "./MatchFields";
import { Parties } from "./Parties";

const start = [
  { name: "win", value: "60%..70%" },
  { name: "from", value: "all" },
];

export function Match({ game: { outline } }: { game: Game }) {
  const ran = view.match.value;
  const form = useForm("match", ran, () => ({ ...blank("match"), flags: start }));
  const job = useJob(runners.match, ran);

  function run(packed: string) {
    runners.match.run(packed);
    go({ match: packed });
  }
  return (
    <div class="document">
      <header class="study-head">
        <h2>Match</h2>
        <p class="muted">Which monsters give the fight that you want?</p>
      </header>
      <StudyForm form={form} outline={outline} flags={matchFlags} action="Find parties" onRun={run}>
        <MatchFields form={form} outline={outline} />
      </StudyForm>
      {!job && broken.value && <BrokenBanner stale={false} />}
      {!job && !broken.value && (
        <p class="note hint">
          Say how the fight should go. You get several parties, and may take one into the encounter.
        </p>
      )}
      {job && (
        <JobView job={job} runner={runners.match}>
          {(result) => (
            <ResultView result={result} actions={<Keep asked={ran} runner={runners.match} />}>
              <Parties key={result.id} result={result} />
            </ResultView>
          )}
        </JobView>
      )}
    </div>
  );
}
