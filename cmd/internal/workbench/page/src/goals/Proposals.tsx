import { useState } from "preact/hooks";
import { broken, edit, revision } from "../core/draft";
import { complain, say } from "../core/toasts";
import { adjust, go, view } from "../core/view";
import { count } from "../core/words";
import { Becomes } from "../edit/Changes";
import type { Proposal, Result } from "../protocol";
import { Button } from "../ui/Button";
import { Segments } from "../ui/inputs";
import { Trial } from "./Trial";

const answers = [
  { value: "accept", label: "Accept" },
  { value: "reject", label: "Reject" },
];

/** Tune's proposals, to accept or reject one by one. `asked` is the request that made them. */
export function Proposals({ result, asked }: { result: Result; asked: string }) {
  // The revision that applying them made. While the draft stays so, a rejection could not take one back.
  const [applied, setApplied] = useState<number>();
  const isApplied = applied === revision.value;
  const rejected = new Set(view.rejected.value.split("\n").filter(Boolean));
  const accepted = result.proposals.filter(({ path }) => !rejected.has(path));

  function answer({ path }: Proposal, word: string) {
    const others = [...rejected].filter((other) => other !== path);
    adjust({ rejected: (word === "reject" ? [...others, path] : others).join("\n") });
  }
  async function apply() {
    const next = await edit({ set: accepted.map(({ path, to }) => ({ path, value: to })), everywhere: true });
    setApplied(next?.revision);
    say("done", `Made ${count(accepted.length, "change")}. Save to keep ${accepted.length === 1 ? "it" : "them"}.`);
  }
  return (
    <section class="proposals">
      <div>
        <h3>Proposed changes</h3>
        <fieldset disabled={isApplied}>
          {result.proposals.map((proposal) => (
            <div key={proposal.path} class={`proposal ${rejected.has(proposal.path) ? "rejected" : ""}`}>
              <b class="clipped" title={proposal.path}>
                {proposal.path}
              </b>
              <Becomes before={proposal.from} after={proposal.to} />
              <Segments
                label={proposal.path}
                options={answers}
                value={rejected.has(proposal.path) ? "reject" : "accept"}
                onChange={(word) => answer(proposal, word)}
              />
            </div>
          ))}
        </fieldset>
      </div>
      <Trial result={result} asked={asked} accepted={accepted} />
      <footer class="row">
        <span class="muted spacer">
          {isApplied
            ? "They are under Changes, where each can be undone."
            : "The game is as it was until you apply them."}
        </span>
        {isApplied ? (
          <Button onClick={() => go({ tab: "" })}>See the overview</Button>
        ) : (
          <Button
            look="primary"
            icon="check"
            disabled={accepted.length === 0 || broken.value}
            onClick={() => apply().catch(complain)}
          >
            Apply {count(accepted.length, "change")}
          </Button>
        )}
      </footer>
    </section>
  );
}
