import type { FunctionComponent } from "preact";
import { adjust, go, view } from "../core/view";
import { FightView } from "../fight/FightView";
import { Match } from "../goals/Match";
import { Tune } from "../goals/Tune";
import { Overview } from "../overview/Overview";
import type { Game } from "../protocol";
import { Export } from "../study/Export";
import { type Runner, runners } from "../study/runner";
import { Studies } from "../study/Studies";
import { Button } from "../ui/Button";
import { Spinner } from "../ui/states";
import { Tabs } from "../ui/Tabs";

interface Screen {
  id: string;
  label: string;
  Body: FunctionComponent<{ game: Game }>;
  runner?: Runner;
}

const overview: Screen = { id: "", label: "Overview", Body: Overview };
const screens: Screen[] = [
  overview,
  { id: "fight", label: "Fight", Body: FightView },
  { id: "studies", label: "Studies", Body: Studies, runner: runners.study },
  { id: "match", label: "Match", Body: Match, runner: runners.match },
  { id: "tune", label: "Tune", Body: Tune, runner: runners.tune },
  { id: "export", label: "Export", Body: Export, runner: runners.export },
];

export function ResultPane({ game }: { game: Game }) {
  const { id, label, Body } = screens.find(({ id }) => id === view.tab.value) ?? overview;
  const isAlone = view.split.value === "0";
  const tabs = screens.map((screen) => ({ ...screen, mark: screen.runner?.isRunning.value && <Spinner /> }));
  return (
    <section class="pane result-pane" aria-label="Results">
      <div class="pane-head">
        <Tabs label="Results" tabs={tabs} current={id} onPick={(tab) => go({ tab })} />
        <Button
          look="quiet"
          icon="pane"
          title={isAlone ? "Show the editing pane" : "Hide the editing pane"}
          onClick={() => adjust({ split: isAlone ? "" : "0" })}
        />
      </div>
      <div class="pane-body" role="tabpanel" aria-label={label}>
        <Body game={game} />
      </div>
    </section>
  );
}
