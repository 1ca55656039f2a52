import { go, view } from "../core/view";
import type { GridRequest, Outline } from "../protocol";
import { figureOptions, labelledSkills, pathSuggestions } from "../study/choices";
import { Button } from "../ui/Button";
import { Field, options, Select, TextInput } from "../ui/inputs";
import { Picker } from "../ui/Picker";
import { Popover } from "../ui/Popover";
import { CommandMenu, DownloadMenu } from "../ui/TakeAway";
import { type Grid, noPath, stopGrid } from "./grid";

interface Props {
  outline: Outline;
  request: GridRequest;
  grid?: Grid;
  isStale: boolean;
  /** Absent while nothing can fight. */
  onStart?: () => void;
}

const efforts = [
  { value: "", label: "A few seconds' worth" },
  ...[1_000, 10_000, 100_000, 1_000_000].map((n) => ({ value: `${n}`, label: n.toLocaleString("en") })),
];

export function GridControls({ outline, request, grid, isStale, onStart }: Props) {
  const frame = isStale ? undefined : grid?.frame;
  const isRunning = grid?.status === "running";
  const paths = [
    { value: noPath, label: "encounter" },
    ...options([...outline.params.map(({ name }) => name), ...outline.choices]),
  ];
  const vary = (path: string) => go({ path, range: outline.choices.includes(path) ? "all" : "", value: "" });
  return (
    <div class="toolbar grid-controls">
      <Select
        label="Figure"
        options={figureOptions(outline)}
        value={request.figure || "win"}
        onChange={(figure) => go({ figure })}
      />
      <span class="muted">by</span>
      <Select label="Against" options={paths} value={request.path || noPath} onChange={vary} />
      {request.path && (
        <TextInput
          lazy
          label="Range"
          placeholder="1..20"
          width={9}
          value={request.range}
          onChange={(range) => go({ range })}
        />
      )}
      <Select label="Skill" options={labelledSkills} value={request.skill} onChange={(skill) => go({ skill })} />
      <span class="spacer" />
      {isRunning ? (
        <Button look="quiet" icon="stop" title="Stop sharpening the figures" onClick={stopGrid}>
          Stop
        </Button>
      ) : (
        grid?.status === "stopped" &&
        onStart && (
          <Button look="quiet" icon="play" title="Fight again" onClick={onStart}>
            Run
          </Button>
        )
      )}
      <Popover icon="sliders" look="quiet" title="More settings">
        <div class="stack">
          <Field label="Encounters">
            <Picker
              label="Encounters"
              none="All"
              names={outline.encounters.map(({ name }) => name)}
              value={view.encounters.value}
              onChange={(encounters) => go({ encounters })}
            />
          </Field>
          <Field label="Against any path">
            <TextInput
              lazy
              label="Any path"
              placeholder="hero.hp"
              suggestions={pathSuggestions(outline)}
              value={request.path}
              onChange={(path) => vary(path || noPath)}
            />
          </Field>
          <Field label="Fights in each cell">
            <Select
              label="Fights in each cell"
              options={efforts}
              value={view.fights.value}
              onChange={(fights) => go({ fights })}
            />
          </Field>
          <Field label="Seed">
            <TextInput
              lazy
              label="Seed"
              placeholder="1"
              value={view.seed.value}
              onChange={(seed) => go({ seed: seed.replace(/\D/g, "") })}
            />
          </Field>
        </div>
      </Popover>
      <CommandMenu command={frame?.command} />
      <DownloadMenu short downloads={frame?.downloads ?? []} />
      {isRunning && <progress class="edge" aria-label="Sharpening" value={frame?.progress ?? 0} />}
    </div>
  );
}
