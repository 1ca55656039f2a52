// Figures and verdicts, as the program worded them.
import type { Estimate, GoalVerdict, Verdict } from "../protocol";
import { Icon, type IconName } from "./Icon";

export function Figure({ estimate }: { estimate: Estimate }) {
  return (
    <span class="figure" title={estimate.interval}>
      <b>{estimate.text}</b> <small>{estimate.margin}</small>
    </span>
  );
}

/** From a figure to a share of a drawing's length. */
export interface Scale {
  low: number;
  high: number;
}

export function along({ low, high }: Scale, value: number): number {
  return high > low ? Math.min(1, Math.max(0, (value - low) / (high - low))) : 0.5;
}

/** An estimate and its interval on a track, with any band behind them. */
export function Gauge({ estimate, scale, band }: { estimate: Estimate; scale: Scale; band?: Scale }) {
  const span = ({ low, high }: Scale) => ({
    left: `${100 * along(scale, low)}%`,
    right: `${100 - 100 * along(scale, high)}%`,
  });
  return (
    <span class="gauge" aria-hidden="true">
      {band && <i class="gauge-band" style={span(band)} />}
      <i class="gauge-interval" style={span(estimate)} />
      <i class="gauge-point" style={{ left: `${100 * along(scale, estimate.value)}%` }} />
    </span>
  );
}

const verdicts: Record<Verdict, { icon: IconName; word: string }> = {
  pass: { icon: "check", word: "Passes" },
  fail: { icon: "cross", word: "Fails" },
  undecided: { icon: "question", word: "Undecided" },
};

export function VerdictMark({ verdict, label }: { verdict: Verdict; label?: string }) {
  const { icon, word } = verdicts[verdict];
  return (
    <span class={`verdict ${verdict}`}>
      <Icon name={icon} />
      {label ?? word}
    </span>
  );
}

export function GoalList({ goals }: { goals: GoalVerdict[] }) {
  return (
    <ul class="goals">
      {goals.map(({ name, verdict, text }) => (
        <li key={name}>
          <VerdictMark verdict={verdict} />
          <b class="clipped">{name}</b>
          <span class="muted">{text}</span>
        </li>
      ))}
    </ul>
  );
}
