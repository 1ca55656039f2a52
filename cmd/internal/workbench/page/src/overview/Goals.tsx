import type { Entry, GoalVerdict } from "../protocol";
import { GoalList, VerdictMark } from "../ui/figures";
import { Popover } from "../ui/Popover";
import { showInRules } from "../ui/Problems";

import { Spinner } from "../ui/states";

const order = ["fail", "undecided", "pass"] as const;
const tallies = { fail: "missed", undecided: "undecided", pass: "met" };

interface Props {
  goals: GoalVerdict[];
  names: Entry[];
  /** Whether the verdicts are of an earlier revision, and whether new ones are on their way. */
  isOld?: boolean;
  isBusy?: boolean;
}

/** The goals' verdicts: in full where there is room, and else as a tally that opens. */
export function Goals({ goals, names, isOld, isBusy }: Props) {
  const sorted = order.flatMap((verdict) => goals.filter((goal) => goal.verdict === verdict));
  const tally = order.map((verdict) => {
    const n = goals.filter((goal) => goal.verdict === verdict).length;
    return n > 0 && <VerdictMark key={verdict} verdict={verdict} label={`${n} ${tallies[verdict]}`} />;
  });
  return (
    <section class="goal-summary" aria-busy={isBusy}>
      <h3 class="caption row">Goals {isBusy && names.length > 0 && <Spinner />}</h3>
      {names.length === 0 ? (
        <button
          type="button"
          class="link"
          title="Write goals in the rules, and their bands appear here"
          onClick={() => showInRules()}
        >
          None yet
        </button>
      ) : goals.length === 0 ? (
        <span class="muted">Not judged yet</span>
      ) : (
        <>
          <div class={`when-narrow ${isOld ? "old" : ""}`}>
            <Popover look="quiet" title="The goals' verdicts" label={tally}>
              <GoalList goals={sorted} />
            </Popover>
          </div>
          <div class={`when-wide ${isOld ? "old" : ""}`}>
            <GoalList goals={sorted} />
          </div>
        </>
      )}
    </section>
  );
}
