import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { broken, revision } from "../core/draft";
import { count } from "../core/words";
import type { Result } from "../protocol";
import { Button } from "../ui/Button";
import { BrokenBanner, FailureBanner } from "../ui/Problems";
import { Banner, Spinner } from "../ui/states";
import type { Job, Runner } from "./runner";

export function Progress({ job, onStop }: { job: Job; onStop: () => void }) {
  const [now, setNow] = useState(Date.now());
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  return (
    <div class="progress">
      <Spinner />
      <span>
        {job.fights > 0 ? `${count(job.fights, "fight")} so far` : "Starting"}
        <span class="muted">, {Math.max(0, Math.round((now - job.started) / 1000))} s</span>
      </span>
      <progress aria-label="This batch of fights" value={job.progress} />
      <Button icon="stop" onClick={onStop}>
        Stop
      </Button>
    </div>
  );
}

interface Props {
  job: Job;
  runner: Runner;
  children: (result: Result) => ComponentChildren;
}

/** A job as it stands: running, stopped, failed, or with a result that may have gone stale. */
export function JobView({ job, runner, children }: Props) {
  const { status, failure, result } = job;
  const again = (
    <Button disabled={broken.value} onClick={() => runner.run(job.asked)}>
      Run again
    </Button>
  );
  if (status === "running") return <Progress job={job} onStop={() => runner.stop()} />;
  if (failure) return <FailureBanner failure={failure} />;
  if (!result) {
    return (
      <Banner tone="remark" actions={again}>
        Stopped before there was a result. With fewer fights, under More, it ends sooner.
      </Banner>
    );
  }
  const isStale = result.revision < revision.value;
  return (
    <>
      {broken.value && <BrokenBanner stale />}
      {isStale && !broken.value && (
        <Banner tone="warning" actions={again}>
          <strong>Stale.</strong> The game has changed since this was run.
        </Banner>
      )}
      {children(result)}
    </>
  );
}
