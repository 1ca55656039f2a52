import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { game } from "../core/draft";
import { go, view } from "../core/view";
import { count } from "../core/words";
import type { Failure, Problem } from "../protocol";
import { Button } from "./Button";
import { Banner } from "./states";

/** The place that the editor is asked to show. */
export const sought = signal<Problem>();

export function showInRules(problem?: Problem) {
  const isText = game.peek()?.files.some(({ name, text }) => text && name === problem?.file);
  const split = view.split.peek() === "0" ? "" : undefined;
  go({ screen: "", edit: "rules", file: isText ? problem?.file : undefined, split });
  sought.value = isText ? problem : undefined;
}

const mostShown = 30;

/** With `linked`, the problems are in the draft's own text, and each place leads there. */
export function ProblemList({ problems, linked }: { problems: Problem[]; linked?: boolean }) {
  return (
    <ul class="problems">
      {problems.slice(0, mostShown).map((problem) => {
        const place = problem.line ? `${problem.file}:${problem.line}` : problem.file;
        return (
          <li key={`${place}:${problem.column}:${problem.message}`}>
            {linked && place && (
              <button type="button" class="link" onClick={() => showInRules(problem)}>
                {place}
              </button>
            )}{" "}
            {problem.message}
          </li>
        );
      })}
      {problems.length > mostShown && <li>and {count(problems.length - mostShown, "other")}</li>}
    </ul>
  );
}

export function FailureText({ failure: { message, problems } }: { failure: Failure }) {
  return (
    <>
      <p class="message">{message}</p>
      <ProblemList problems={problems.filter((problem) => !message.includes(problem.message))} />
    </>
  );
}

export function FailureBanner({ failure, actions }: { failure: Failure; actions?: ComponentChildren }) {
  return (
    <Banner tone="problem" actions={actions}>
      <FailureText failure={failure} />
    </Banner>
  );
}

/** Stands above results while the rules are broken. */
export function BrokenBanner({ stale }: { stale: boolean }) {
  const show = <Button onClick={() => showInRules(game.peek()?.problems[0])}>Show the problem</Button>;
  return (
    <Banner tone="warning" actions={show}>
      {stale && <strong>Stale. </strong>}
      {stale ? "These results are from before the rules broke." : "Nothing can fight until the rules are mended."}
    </Banner>
  );
}
