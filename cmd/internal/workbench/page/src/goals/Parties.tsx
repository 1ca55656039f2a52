import { useState } from "preact/hooks";
import { attempt, broken } from "../core/draft";
import type { Party, Result } from "../protocol";
import { Button } from "../ui/Button";
import { Figure, Gauge, VerdictMark } from "../ui/figures";

/** The parties of a match, each of which can become its encounter's monsters. */
export function Parties({ result }: { result: Result }) {
  const [taken, setTaken] = useState<Record<string, number>>({});
  const hasSeveral = new Set(result.parties.map(({ encounter }) => encounter)).size > 1;

  async function take({ encounter, text }: Party, party: number) {
    const done = `The monsters of ${encounter} are now ${text}. Save to keep them.`;
    if (await attempt("take", { result: result.id, party }, done)) setTaken({ ...taken, [encounter]: party });
  }
  return (
    <ul class="parties">
      {result.parties.map((party, place) => (
        <li key={place} class={taken[party.encounter] === place ? "taken" : ""}>
          <div class="party-text">
            <b>
              {hasSeveral && <span class="muted">{party.encounter}: </span>}
              {party.text}
            </b>
            <VerdictMark
              verdict={party.reached ? "pass" : "fail"}
              label={party.reached ? "Meets the goals" : "Not shown to meet the goals"}
            />
          </div>
          <div class="party-win">
            <span>
              <span class="muted">win </span>
              <Figure estimate={party.win} />
            </span>
            <Gauge estimate={party.win} scale={{ low: 0, high: 1 }} />
          </div>
          <Button
            look={party.reached && place === 0 ? "primary" : "plain"}
            disabled={broken.value}
            onClick={() => take(party, place)}
          >
            Take
          </Button>
        </li>
      ))}
    </ul>
  );
}
