import { capital } from "../core/words";
import type { Fight, Fighter, Step } from "../protocol";

/** A fight at one step. */
export interface Scene {
  fight: Fight;
  step: Step;
  before: Step;
  /** A short name for each fighter. */
  badges: string[];
}

function amount(hp: number): string {
  return hp.toLocaleString("en", { maximumFractionDigits: 2 });
}

export function share(hp: number, most: number): number {
  return Math.max(0, Math.min(1, hp / most || 0));
}

export function Side({ side, fight, step, before, badges }: Scene & { side: Fighter["side"] }) {
  return (
    <section class={`side ${side}`}>
      <h3 class="caption">{capital(side)}</h3>
      {step.units.map(({ hp, maxHp, state, statuses, stats }, place) => {
        const fighter = fight.fighters[place];
        if (fighter?.side !== side) return null;
        const was = before.units[place]?.hp ?? hp;
        const role = place === step.actor ? "acts" : place === step.target ? "target" : "";
        return (
          <div key={place} class={`fighter ${state} ${role}`}>
            <div class="row">
              <span class="token">{badges[place]}</span>
              <b class="clipped" title={fighter.name}>
                {fighter.name}
              </b>
              <span class="role">{state === "standing" ? role : state}</span>
              <span class="hp">
                {was !== hp && (
                  <b class={hp < was ? "hurt" : "healed"}>{(hp < was ? "−" : "+") + amount(Math.abs(hp - was))} </b>
                )}
                {amount(hp)}
                <small>/{amount(maxHp)}</small>
              </span>
            </div>
            <div class="hp-bar" aria-hidden="true">
              <i class="hp-was" style={{ width: `${100 * share(was, maxHp)}%` }} />
              <i class="hp-now" style={{ width: `${100 * share(hp, maxHp)}%` }} />
            </div>
            <div class="fighter-notes">
              {statuses.map((status) => (
                <span key={status} class="chip status">
                  {status}
                </span>
              ))}
              <span class="muted">{[...stats, ...fighter.traits].join(" · ")}</span>
            </div>
          </div>
        );
      })}
    </section>
  );
}
