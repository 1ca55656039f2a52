// What a game offers to the inputs that choose among its parts.
import { capital } from "../core/words";
import type { Outline } from "../protocol";
import type { Option } from "../ui/inputs";

export const skillOptions: Option[] = [
  { value: "random", label: "Random" },
  { value: "", label: "Tactics" },
  { value: "search", label: "Search" },
];

/** For a toolbar, whose inputs have no captions. */
export const labelledSkills = skillOptions.map(({ value, label }) => ({
  value,
  label: `Skill: ${label.toLowerCase()}`,
}));

export function figureOptions({ figures }: Outline): Option[] {
  return figures.map(({ name, about }) => ({ value: name, label: capital(about || name) }));
}

export function encounterNames({ encounters }: Outline): string[] {
  return encounters.map(({ name }) => name);
}

const mostUnits = 40;
const suggested = new WeakMap<Outline, string[]>();

/** The likelier paths. Any other may be typed. */
export function pathSuggestions(outline: Outline): string[] {
  const { params, knobs, choices, units, stats } = outline;
  const paths = suggested.get(outline) ?? [
    ...params.map(({ name }) => name),
    ...knobs.filter((path) => !path.includes("*")),
    ...choices,
    ...units.slice(0, mostUnits).flatMap((unit) => stats.map((stat) => `${unit}.${stat}`)),
  ];
  suggested.set(outline, paths);
  return paths;
}

/** The names that may stand in a set of units. */
export function setNames({ tags, units, groups }: Outline): string[] {
  return ["all", ...tags, ...units, ...groups.flatMap(({ options }) => options)];
}
