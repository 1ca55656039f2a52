import { useMemo } from "preact/hooks";
import { useListener } from "../core/useListener";
import { adjust, view } from "../core/view";
import type { Fight, Step } from "../protocol";
import { Board } from "./Board";
import { Log } from "./Log";
import { Side } from "./Side";
import { Transport } from "./Transport";

/** Short names for tokens: "thorn wasp 2" is Tw2. Those that would be the same are numbered. */
function badgesOf({ fighters }: Fight): string[] {
  const taken = new Set<string>();
  return fighters.map(({ name }) => {
    const [first = "?", second] = name.match(/\p{L}+/gu) ?? [];
    const [initial = "", next = ""] = [...first];
    const stem = initial.toUpperCase() + ([...(second ?? next)][0] ?? "").toLowerCase();
    let badge = stem + (/\d+$/.exec(name)?.[0] ?? "");
    for (let n = 2; taken.has(badge); n++) badge = initial.toUpperCase() + n;
    taken.add(badge);
    return badge;
  });
}

const moves: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

export function Stepper({ fight }: { fight: Fight }) {
  const last = fight.steps.length - 1;
  const within = (place: number) => Math.max(0, Math.min(last, Math.floor(place) || 0));
  const place = within(Number(view.step.value));
  const step = fight.steps[place] as Step;
  const badges = useMemo(() => badgesOf(fight), [fight]);
  const goTo = (next: number) => adjust({ step: `${within(next)}` });

  useListener("keydown", (event) => {
    const move = moves[event.key];
    const isTaken = (event.target as Element).closest("input, select, hr, dialog, [role=tablist], .edit-pane");
    if (!move || isTaken || event.altKey || event.metaKey) return;
    event.preventDefault();
    goTo(within(Number(view.step.peek())) + move);
  });

  const scene = { fight, step, before: fight.steps[place - 1] ?? step, badges };
  return (
    <div class="stepper">
      <p class="fight-summary">{fight.summary}</p>
      <div class="stage">
        {fight.board && <Board board={fight.board} {...scene} />}
        <div class="sides">
          <Side side="players" {...scene} />
          <Side side="monsters" {...scene} />
        </div>
      </div>
      <Log steps={fight.steps} place={place} onPick={goTo} />
      <Transport fight={fight} place={place} onPick={goTo} />
    </div>
  );
}
