import { broken } from "../core/draft";
import { go, view } from "../core/view";
import type { Game, StudyRequest } from "../protocol";
import { Icon, type IconName } from "../ui/Icon";
import { BrokenBanner } from "../ui/Problems";
import { DownloadLink } from "../ui/TakeAway";
import { JobView } from "./JobView";
import { ResultView } from "./ResultView";
import { blank, packStudy } from "./request";
import { runners, useJob } from "./runner";

interface Paper {
  title: string;
  about: string;
  icon: IconName;
  request: StudyRequest;
}

function papers({ baseline, outline }: Game): Paper[] {
  const holds = outline.studies.length > 0 ? "the studies that the game keeps" : "the studies that fit the game";
  return [
    { title: "The report", about: `One page with the goals and ${holds}.`, icon: "file", request: blank("report") },
    {
      title: "Patch notes",
      about: `Each value that differs from ${baseline}, and what that did.`,
      icon: "sliders",
      request: { ...blank("compare"), baseline: true },
    },
    {
      title: "The report of the patch",
      about: "The changes, the goals before and after, and each study's differences.",
      icon: "layers",
      request: { ...blank("report"), baseline: true },
    },
  ];
}

export function Export({ game }: { game: Game }) {
  const job = useJob(runners.export, view.export.value);

  function run(packed: string) {
    runners.export.run(packed);
    go({ export: packed });
  }
  return (
    <div class="document">
      <header class="study-head">
        <h2>Export</h2>
        <p class="muted">Pages to send to others. Each is one file, and opens without Oddsmith.</p>
      </header>
      <div class="cards">
        {papers(game).map(({ title, about, icon, request }) => {
          const packed = packStudy(request);
          const lacksChange = request.baseline && !game.differsFromBaseline;
          return (
            <button
              key={title}
              type="button"
              class="card"
              aria-pressed={packed === job?.asked}
              disabled={broken.value || lacksChange}
              onClick={() => run(packed)}
            >
              <b>
                <Icon name={icon} />
                {title}
              </b>
              <span class="muted">
                {lacksChange ? "Change something first: the game is the same as its baseline." : about}
              </span>
            </button>
          );
        })}
      </div>
      {!job && broken.value && <BrokenBanner stale={false} />}
      {job ? (
        <JobView job={job} runner={runners.export}>
          {(result) => {
            const [page] = result.downloads;
            return (
              <ResultView
                result={result}
                actions={page && <DownloadLink link={page.link} label="The page" look="primary" />}
              />
            );
          }}
        </JobView>
      ) : (
        <p class="note hint">
          Every table also has its CSV, every chart its PNG and SVG, and every result the command line that gives it.
        </p>
      )}
    </div>
  );
}
