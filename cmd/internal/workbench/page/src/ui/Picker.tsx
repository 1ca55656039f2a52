import { useState } from "preact/hooks";
import { count } from "../core/words";
import { Button } from "./Button";
import { Check, TextInput } from "./inputs";
import { Popover } from "./Popover";

interface Props {
  label: string;
  /** What picking nothing means. */
  none: string;
  names: string[];
  /** The picked names, with commas between them. */
  value: string;
  onChange: (value: string) => void;
}

const mostShown = 100;

/** Splits at the commas that are not part of a known name. */
export function splitNames(value: string, known: string[]): string[] {
  const parts = value.split(",");
  const names: string[] = [];
  while (parts.length > 0) {
    const first = (n: number) => parts.slice(0, n).join(",").trim();
    const length = [4, 3, 2].find((n) => n <= parts.length && known.includes(first(n))) ?? 1;
    names.push(first(length));
    parts.splice(0, length);
  }
  return names.filter(Boolean);
}

/** Picks any number of names from a list. */
export function Picker({ label, none, names, value, onChange }: Props) {
  const [search, setSearch] = useState("");
  const picked = splitNames(value, names);
  const found = [...new Set([...names, ...picked])].filter((name) => name.toLowerCase().includes(search.toLowerCase()));
  const toggle = (name: string, on: boolean) =>
    onChange((on ? [...picked, name] : picked.filter((other) => other !== name)).join(","));
  return (
    <Popover title={label} label={picked.join(", ") || none}>
      <div class="picker">
        {names.length > 8 && <TextInput label="Find a name" placeholder="Find" value={search} onChange={setSearch} />}
        <div class="picker-list">
          {found.slice(0, mostShown).map((name) => (
            <Check key={name} label={name} checked={picked.includes(name)} onChange={(on) => toggle(name, on)} />
          ))}
          {found.length === 0 && <p class="muted">There is no such name.</p>}
          {found.length > mostShown && <p class="muted">Type to find {count(found.length - mostShown, "other")}.</p>}
        </div>
        <Button look="quiet" disabled={picked.length === 0} onClick={() => onChange("")}>
          Clear
        </Button>
      </div>
    </Popover>
  );
}
