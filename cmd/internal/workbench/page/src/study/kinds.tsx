// The studies: the question that each answers, and the inputs that ask it.
import type { ComponentChildren } from "preact";
import type { FlagValue, Outline } from "../protocol";
import type { IconName } from "../ui/Icon";
import { pathSuggestions, setNames } from "./choices";
import {
  AxesField,
  ChoiceField,
  EncounterField,
  EncountersField,
  type FieldProps,
  FigureField,
  NamesField,
  PairsField,
  SetField,
  SwitchField,
  TextField,
} from "./fields";

export interface Kind {
  command: string;
  title: string;
  question: string;
  icon: IconName;
  /** The flags that `fields` sets. The command's others are under More. */
  flags: string[];
  fields: (props: FieldProps) => ComponentChildren;
  /** What the form starts with. */
  start?: (outline: Outline) => FlagValue[];
}

function unitsWithChoices({ choices }: Outline): string[] {
  return [...new Set(choices.map((choice) => choice.slice(0, choice.lastIndexOf("."))))];
}

function optionsOf({ groups }: Outline, group: string): string[] {
  return groups.find(({ name }) => name === group)?.options ?? [];
}

export const kinds: Kind[] = [
  {
    command: "builds",
    title: "Builds",
    question: "Which builds are broken, and which options work too well together?",
    icon: "layers",
    flags: ["unit", "groups", "fix", "where", "top", "figure"],
    fields: (p) => {
      const groups = p.outline.groups.map(({ name }) => name);
      return (
        <>
          <ChoiceField
            {...p}
            flag="unit"
            label="Unit"
            none="The first with a choice"
            names={[...new Set([...unitsWithChoices(p.outline), ...p.outline.units])]}
          />
          <EncountersField {...p} />
          <NamesField {...p} flag="groups" label="A build is made of" none="Each of its choices" names={groups} />
          <FigureField {...p} />
          <TextField {...p} flag="where" label="Only builds where" placeholder="price <= 10" width={16} />
          <TextField {...p} flag="top" label="List the top" placeholder="5" width={6} />
          <PairsField
            {...p}
            flag="fix"
            label="Always with"
            add="Fix an option"
            keys={groups}
            values={(group) => optionsOf(p.outline, group)}
            hints={["group", "option"]}
          />
        </>
      );
    },
  },
  {
    command: "teams",
    title: "Teams",
    question: "Who wins on a team, and with whom?",
    icon: "people",
    flags: ["from", "size", "mirror", "top", "figure"],
    fields: (p) => (
      <>
        <SetField {...p} flag="from" label="Draw from" none="All units" names={setNames(p.outline)} />
        <TextField {...p} flag="size" label="Team size" placeholder="as the players" width={12} />
        <EncountersField {...p} />
        <FigureField {...p} />
        <TextField {...p} flag="top" label="List the top" placeholder="5" width={6} />
        <SwitchField {...p} flag="mirror" label="Meet other teams, not the monsters" />
      </>
    ),
  },
  {
    command: "rank",
    title: "Rank",
    question: "Which monsters are the most dangerous, and which are mis-rated?",
    icon: "bars",
    flags: ["from", "by", "count"],
    fields: (p) => (
      <>
        <SetField {...p} flag="from" label="Monsters" none="All monsters" names={setNames(p.outline)} />
        <EncounterField {...p} label="Against the players of" />
        <ChoiceField {...p} flag="by" label="Their rating is" none="No stat" names={p.outline.stats} />
        <TextField {...p} flag="count" label="At once" placeholder="1" width={5} />
      </>
    ),
  },
  {
    command: "weights",
    title: "Weights",
    question: "What is each stat and perk worth?",
    icon: "scales",
    flags: ["unit", "stats", "step", "figure"],
    fields: (p) => (
      <>
        <ChoiceField {...p} flag="unit" label="Unit" none="The first player" names={p.outline.units} />
        <EncounterField {...p} />
        <NamesField {...p} flag="stats" label="Stats" none="All stats" names={p.outline.stats} />
        <FigureField {...p} />
        <PairsField
          {...p}
          flag="step"
          label="Steps, if not 1"
          add="Set a step"
          keys={p.outline.stats}
          hints={["stat", "5"]}
        />
      </>
    ),
  },
  {
    command: "sweep",
    title: "Sweep",
    question: "How do the odds move with a value, and where are the cliffs?",
    icon: "curve",
    flags: ["vary", "figure"],
    fields: (p) => (
      <>
        <EncounterField {...p} />
        <FigureField {...p} />
        <AxesField {...p} />
      </>
    ),
    start: ({ params: [param] }) => [{ name: "vary", value: param ? `${param.name}=${param.range}` : "=" }],
  },
  {
    command: "matrix",
    title: "Matrix",
    question: "Who beats whom, one on one, and which units dominate?",
    icon: "grid",
    flags: ["units"],
    fields: (p) => (
      <>
        <SetField
          {...p}
          flag="units"
          label="Units"
          none="All units"
          names={[...p.outline.choices, ...setNames(p.outline)]}
        />
        <EncounterField {...p} label="Under the settings of" />
      </>
    ),
  },
  {
    command: "skill",
    title: "Skill",
    question: "How much does playing well matter, and where do the tactics lose most?",
    icon: "ladder",
    flags: ["rollouts"],
    fields: (p) => (
      <>
        <EncounterField {...p} />
        <TextField {...p} flag="rollouts" label="Plays on from each choice" placeholder="32" width={8} />
      </>
    ),
  },
  {
    command: "run",
    title: "Odds",
    question: "Who wins one encounter, how surely, and at what cost?",
    icon: "dice",
    flags: ["by", "figure"],
    fields: (p) => (
      <>
        <EncounterField {...p} />
        <NamesField {...p} flag="by" label="For each option of" none="Nothing" names={p.outline.choices} repeated />
        <FigureField {...p} />
      </>
    ),
  },
  {
    command: "compare",
    title: "What if",
    question: "What would a change do, before you make it?",
    icon: "sliders",
    flags: ["with", "with-variant", "figure"],
    fields: (p) => (
      <>
        <EncounterField {...p} none="Every encounter" />
        <NamesField
          {...p}
          flag="with-variant"
          label="With the variants"
          none="None"
          names={p.outline.variants}
          repeated
        />
        <FigureField {...p} />
        <PairsField
          {...p}
          flag="with"
          label="With the values"
          add="Change a value"
          keys={pathSuggestions(p.outline)}
          hints={["path", "value"]}
        />
      </>
    ),
    start: () => [{ name: "with", value: "=" }],
  },
  {
    command: "check",
    title: "Goals",
    question: "Does the game meet each of its goals?",
    icon: "target",
    flags: [],
    fields: (p) => <EncounterField {...p} none="Every encounter" />,
  },
  {
    command: "analyze",
    title: "Analyze",
    question: "Who has the edge in a drawn pair of parties?",
    icon: "swords",
    flags: [],
    fields: (p) => <EncounterField {...p} />,
  },
  {
    command: "explain",
    title: "Explain",
    question: "How were the rules understood, and what does each attack do?",
    icon: "info",
    flags: [],
    fields: (p) => <EncounterField {...p} />,
  },
];

/** A kept study may be of any command. One without a form of its own has all of its flags under More. */
export function kindOf(command: string, summary: string): Kind {
  const plain: Kind = {
    command,
    title: command,
    question: summary,
    icon: "file",
    flags: [],
    fields: (p) => <EncounterField {...p} />,
  };
  return kinds.find((kind) => kind.command === command) ?? plain;
}
