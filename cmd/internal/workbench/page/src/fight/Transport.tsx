import { useEffect, useMemo, useState } from "preact/hooks";
import type { Fight, Fighter } from "../protocol";
import { Button } from "../ui/Button";

const stepTime = 700;

/** A side's hp through the fight, as the points of a line in a box of 100 by 100. */
function tide({ steps, fighters }: Fight, side: Fighter["side"]): string {
  const totals = steps.map(({ units }) =>
    units.reduce(
      (sum, { hp, state }, place) => sum + (fighters[place]?.side === side && state === "standing" ? hp : 0),
      0,
    ),
  );
  const most = totals.reduce((a, b) => Math.max(a, b), 1);
  return totals.map((hp, place) => `${(100 * place) / (steps.length - 1 || 1)},${100 - (100 * hp) / most}`).join(" ");
}

/** Moves through a fight. Behind the slider is each side's hp, so that the turning point can be seen and gone to. */
export function Transport({ fight, place, onPick }: { fight: Fight; place: number; onPick: (place: number) => void }) {
  const [wantsPlay, setPlaying] = useState(false);
  const last = fight.steps.length - 1;
  const step = fight.steps[place];
  const lines = useMemo(() => [tide(fight, "players"), tide(fight, "monsters")], [fight]);
  useEffect(() => {
    if (place === last) setPlaying(false);
    if (!wantsPlay || place === last) return;
    const timer = setTimeout(() => onPick(place + 1), stepTime);
    return () => clearTimeout(timer);
  }, [wantsPlay, place]);

  function toggle() {
    if (place === last) onPick(0);
    setPlaying(!wantsPlay);
  }
  return (
    <div class="transport">
      <Button look="quiet" icon="first" title="To the start" onClick={() => onPick(0)} />
      <Button icon="back" title="Step back" onClick={() => onPick(place - 1)} />
      <Button
        look="primary"
        icon={wantsPlay ? "pause" : "play"}
        title={wantsPlay ? "Pause" : "Play"}
        onClick={toggle}
      />
      <Button icon="forward" title="Step on" onClick={() => onPick(place + 1)} />
      <Button look="quiet" icon="last" title="To the end" onClick={() => onPick(last)} />
      <div class="tide" title="The hp of the players (solid) and the monsters (dashed)">
        <svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">
          <polyline class="players" points={lines[0]} />
          <polyline class="monsters" points={lines[1]} />
        </svg>
        <input
          type="range"
          data-main
          aria-label="Step"
          aria-valuetext={`${step?.label}. ${step?.sentences.join(" ")}`}
          min={0}
          max={last}
          value={place}
          onInput={(event) => onPick(event.currentTarget.valueAsNumber)}
        />
      </div>
      <div class="transport-place">
        <b class="clipped">{step?.label}</b>
        <span class="muted">
          {place} of {last}
        </span>
      </div>
    </div>
  );
}
