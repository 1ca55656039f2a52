import { broken, state } from "../core/draft";
import { go, view } from "../core/view";
import type { Game, KeptStudy } from "../protocol";
import { Button } from "../ui/Button";
import { Icon } from "../ui/Icon";
import { BrokenBanner } from "../ui/Problems";
import { JobView } from "./JobView";
import { Keep } from "./Keep";
import { kindOf, kinds } from "./kinds";
import { ResultView } from "./ResultView";
import { blank, packStudy, unpackStudy, useForm } from "./request";
import { runners, useJob } from "./runner";
import { StudyForm } from "./StudyForm";

/** In the view, a command after this is a form that has not been run. */
const unrun = "new-";

export function Studies({ game }: { game: Game }) {
  const packed = view.study.value;
  if (!packed) return <Gallery game={game} />;
  const ran = packed.startsWith(unrun) ? "" : packed;
  const command = ran ? unpackStudy(ran).command : packed.slice(unrun.length);
  return <Study key={command} game={game} command={command} ran={ran} />;
}

function openKept({ study }: KeptStudy) {
  const packed = packStudy(study);
  if (study.command === "match") go({ tab: "match", match: packed });
  else if (study.command === "tune") go({ tab: "tune", tune: packed, rejected: "" });
  else go({ study: packed });
}

/** Goes back to the last result of a kind, if it is still there. */
function openKind(command: string) {
  const last = runners.study.job.peek()?.asked;
  go({ study: last && unpackStudy(last).command === command ? last : unrun + command });
}

function Gallery({ game }: { game: Game }) {
  const kept = game.outline.studies;
  const offered = kinds.filter(({ command }) => state.value?.commands.some(({ name }) => name === command));
  return (
    <div class="document">
      {kept.length > 0 && (
        <>
          <h2>Kept in this game</h2>
          <div class="cards">
            {kept.map((study) => (
              <button key={study.title} type="button" class="card" onClick={() => openKept(study)}>
                <b>
                  <Icon name="pin" />
                  {study.title}
                </b>
                <span class="muted">{study.about || kindOf(study.study.command, study.study.command).question}</span>
              </button>
            ))}
          </div>
        </>
      )}
      <h2>Ask a question</h2>
      <div class="cards">
        {offered.map(({ command, title, question, icon }) => (
          <button key={command} type="button" class="card" onClick={() => openKind(command)}>
            <b>
              <Icon name={icon} />
              {title}
            </b>
            <span class="muted">{question}</span>
          </button>
        ))}
      </div>
    </div>
  );
}

function Study({ game: { outline }, command, ran }: { game: Game; command: string; ran: string }) {
  const kind = kindOf(command, state.value?.commands.find(({ name }) => name === command)?.summary ?? "");
  const form = useForm(command, ran, () => ({ ...blank(command), flags: kind.start?.(outline) ?? [] }));
  const job = useJob(runners.study, ran);
  const kept = outline.studies.find(({ study }) => packStudy(study) === ran);

  function run(packed: string) {
    runners.study.run(packed);
    go({ study: packed });
  }
  return (
    <div class="document">
      <header class="study-head">
        <Button look="quiet" icon="back" title="All studies" onClick={() => go({ study: "" })} />
        <h2>{kept?.title ?? kind.title}</h2>
        <p class="muted">{kept?.about || kind.question}</p>
      </header>
      <StudyForm form={form} outline={outline} flags={kind.flags} action="Run" onRun={run}>
        {kind.fields({ form, outline })}
      </StudyForm>
      {!job && broken.value && <BrokenBanner stale={false} />}
      {!job && !broken.value && (
        <p class="note hint">Press Run. The study uses the game as it is here, unsaved changes included.</p>
      )}
      {job && (
        <JobView job={job} runner={runners.study}>
          {(result) => <ResultView result={result} actions={!kept && <Keep asked={ran} runner={runners.study} />} />}
        </JobView>
      )}
    </div>
  );
}
