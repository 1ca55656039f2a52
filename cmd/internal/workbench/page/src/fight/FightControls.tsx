import { useState } from "preact/hooks";
import type { CommandLine, FightRequest, Outline } from "../protocol";
import { labelledSkills } from "../study/choices";
import { Button } from "../ui/Button";
import { options, Select } from "../ui/inputs";
import { CommandMenu } from "../ui/TakeAway";
import { ConditionForm } from "./ConditionForm";
import { showFight } from "./request";

const kinds = [
  { value: "win", label: "A typical win" },
  { value: "loss", label: "A typical loss" },
  { value: "closest", label: "The closest fight" },
  { value: "longest", label: "The longest fight" },
  { value: "", label: "A fight in which…" },
];

export function FightControls({
  outline,
  request,
  command,
}: {
  outline: Outline;
  request: FightRequest;
  command?: CommandLine;
}) {
  // The kind of fight that was showing when a condition was asked for.
  const [leaving, setLeaving] = useState<string>();
  const isKind = kinds.some(({ value }) => value === request.find);
  const kind = isKind && leaving !== request.find ? request.find : "";
  const [setting] = request.set;

  function show(next: Partial<FightRequest>) {
    setLeaving(undefined);
    showFight({ ...request, ...next });
  }
  return (
    <div class="toolbar wrapping">
      <Select
        label="Kind of fight"
        options={kinds}
        value={kind}
        onChange={(find) => (find ? show({ find }) : setLeaving(request.find))}
      />
      {kind === "" && (
        <ConditionForm key={request.find} value={isKind ? "" : request.find} onFind={(find) => show({ find })} />
      )}
      <Select
        label="Encounter"
        options={options(outline.encounters.map(({ name }) => name))}
        value={request.encounter}
        onChange={(encounter) => show({ encounter })}
      />
      {setting && (
        <span class="chip removable">
          <span class="clipped">
            {setting.path} = {setting.value}
          </span>
          <Button
            look="quiet"
            icon="cross"
            title="Fight the encounter as it is written"
            onClick={() => show({ set: [] })}
          />
        </span>
      )}
      <Select label="Skill" options={labelledSkills} value={request.skill} onChange={(skill) => show({ skill })} />
      <span class="spacer" />
      <Button
        look="quiet"
        icon="dice"
        title="Find another, with the next seed"
        onClick={() => show({ seed: (request.seed || 1) + 1 })}
      />
      <CommandMenu command={command} />
    </div>
  );
}
