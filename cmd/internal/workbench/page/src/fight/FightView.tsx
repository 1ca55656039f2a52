import { signal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { ask, failureOf } from "../core/api";
import { broken, revision } from "../core/draft";
import { adjust, view } from "../core/view";
import type { Failure, Fight, FightRequest, Game } from "../protocol";
import { Button } from "../ui/Button";
import { BrokenBanner, FailureBanner } from "../ui/Problems";
import { Banner, Empty, Spinner } from "../ui/states";
import { FightControls } from "./FightControls";
import { fightRequest } from "./request";
import { Stepper } from "./Stepper";

interface Search {
  key: string;
  /** Present while it goes on. */
  running?: AbortController;
  fight?: Fight;
  failure?: Failure;
}

const search = signal<Search>();

async function find(key: string, request: FightRequest) {
  stop();
  const running = new AbortController();
  search.value = { key, running };
  const answer = await ask("fight", request, running).then(
    (fight) => ({ fight }),
    (error) => ({ failure: failureOf(error) }),
  );
  if (!running.signal.aborted) search.value = { key, ...answer };
}

function stop() {
  const now = search.peek();
  now?.running?.abort();
  if (now?.running) search.value = { key: now.key };
}

export function FightView({ game }: { game: Game }) {
  const request = fightRequest(view.fight.value, game.outline.encounters[0]?.name ?? "");
  const key = JSON.stringify([game.file, request]);
  useLayoutEffect(() => {
    const last = search.peek();
    if (!broken.value && !(last?.key === key && last.fight)) find(key, request);
    return stop;
  }, [key, broken.value]);

  function again() {
    adjust({ step: "" });
    find(key, request);
  }
  const { running, fight, failure } = search.value?.key === key ? search.value : ({} as Partial<Search>);
  return (
    <div class="fight">
      <FightControls outline={game.outline} request={request} command={fight?.command} />
      {broken.value && <BrokenBanner stale={fight !== undefined} />}
      {!broken.value && fight && fight.revision < revision.value && (
        <Banner tone="warning" actions={<Button onClick={again}>Find again</Button>}>
          <strong>Stale.</strong> The game has changed since this fight.
        </Banner>
      )}
      {failure && <FailureBanner failure={failure} actions={<Button onClick={again}>Try again</Button>} />}
      {running && (
        <div class="empty loading" role="status">
          <Spinner />
          <p>Looking for such a fight…</p>
          <Button icon="stop" onClick={stop}>
            Stop
          </Button>
        </div>
      )}
      {fight?.found && <Stepper key={key} fight={fight} />}
      {fight && !fight.found && (
        <Empty icon="search" title="No such fight">
          <p>{fight.summary}</p>
          <p>Ask for another kind of fight, or loosen the condition.</p>
        </Empty>
      )}
      {!running && !fight && !failure && !broken.value && (
        <Empty icon="stop" title="The search was stopped">
          <Button onClick={again}>Look again</Button>
        </Empty>
      )}
    </div>
  );
}
