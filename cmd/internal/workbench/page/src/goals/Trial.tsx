import { useLayoutEffect } from "preact/hooks";
import { broken, revision } from "../core/draft";
import type { Proposal, Result } from "../protocol";
import { Blocks } from "../study/Blocks";
import { Progress } from "../study/JobView";
import { packStudy, unpackStudy } from "../study/request";
import { Runner } from "../study/runner";
import { Button } from "../ui/Button";
import { GoalList } from "../ui/figures";
import { FailureBanner } from "../ui/Problems";

const runner = new Runner();

/** The goals of the draft as it would be with the accepted proposals, and no others. */
export function Trial({ result, asked, accepted }: { result: Result; asked: string; accepted: Proposal[] }) {
  const tune = unpackStudy(asked);
  const sets = accepted.map(({ path, to }) => ({ name: "set", value: `${path}=${to}` }));
  const check = packStudy({ ...tune, command: "check", flags: [...tune.flags, ...sets] });
  // Tune has itself judged the goals under all of its proposals.
  const isKnown = accepted.length === result.proposals.length && result.revision === revision.value;

  useLayoutEffect(() => {
    if (!isKnown && !broken.value) runner.run(check);
    return () => runner.stop();
  }, [check, isKnown, revision.value]);

  const job = !isKnown && runner.job.value?.asked === check ? runner.job.value : undefined;
  const goals = isKnown ? result.goals : job?.result?.goals;
  return (
    <div class="trial" aria-live="polite">
      <h3>
        The goals with {accepted.length} of {result.proposals.length} accepted
      </h3>
      {goals && <GoalList goals={goals} />}
      {job?.status === "running" && <Progress job={job} onStop={() => runner.stop()} />}
      {job?.failure && <FailureBanner failure={job.failure} />}
      {job?.status === "stopped" && <Button onClick={() => runner.run(check)}>Check the goals</Button>}
      {job?.result && (
        <details>
          <summary>The figures</summary>
          <Blocks blocks={job.result.blocks} />
        </details>
      )}
    </div>
  );
}
