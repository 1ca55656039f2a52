// The inputs from which the studies' forms are made. Each sets one flag, or the encounter.
import type { ComponentChildren } from "preact";
import type { Outline } from "../protocol";
import { Button } from "../ui/Button";
import { Check, Field, options, Select, TextInput } from "../ui/inputs";
import { Picker, splitNames } from "../ui/Picker";
import { encounterNames, figureOptions, pathSuggestions } from "./choices";
import type { Form } from "./request";

export interface FieldProps {
  form: Form;
  outline: Outline;
}

interface Flagged {
  form: Form;
  flag: string;
  label: string;
  hint?: string;
}

interface Named extends Flagged {
  names: string[];
  /** What choosing no name means. */
  none: string;
}

export function EncounterField({
  form,
  outline,
  label = "Encounter",
  none,
}: FieldProps & { label?: string; none?: string }) {
  const names = encounterNames(outline);
  return (
    <Field label={label}>
      <Select
        label="Encounter"
        options={[...(none ? [{ value: "", label: none }] : []), ...options(names)]}
        value={form.request.encounter || (none ? "" : (names[0] ?? ""))}
        onChange={(encounter) => form.replace({ ...form.request, encounter })}
      />
    </Field>
  );
}

export function EncountersField({ form, outline }: FieldProps) {
  const names = encounterNames(outline);
  const { encounter } = form.request;
  return (
    <Field label="Encounters">
      <Picker
        label="Encounters"
        none={names[0] ?? ""}
        names={names}
        value={encounter === "all" && !names.includes("all") ? names.join(",") : encounter}
        onChange={(encounter) => form.replace({ ...form.request, encounter })}
      />
    </Field>
  );
}

export function FigureField({ form, outline }: FieldProps) {
  return (
    <Field label="Judged by">
      <Select
        label="Figure"
        options={[{ value: "", label: "Win rate, if it moves" }, ...figureOptions(outline)]}
        {...form.bind("figure")}
      />
    </Field>
  );
}

export function TextField({
  form,
  flag,
  label,
  hint,
  placeholder,
  width,
}: Flagged & { placeholder?: string; width: number }) {
  return (
    <Field label={label} hint={hint}>
      <TextInput label={label} placeholder={placeholder} width={width} {...form.bind(flag)} />
    </Field>
  );
}

export function SwitchField({ form, flag, label, hint }: Flagged) {
  return (
    <div class="field switch" title={hint}>
      <Check
        label={label}
        checked={form.get(flag) === "true"}
        onChange={(on) => form.set({ [flag]: on ? "true" : "" })}
      />
    </div>
  );
}

export function ChoiceField({ form, flag, label, hint, names, none }: Named) {
  return (
    <Field label={label} hint={hint}>
      <Select label={label} options={[{ value: "", label: none }, ...options(names)]} {...form.bind(flag)} />
    </Field>
  );
}

/** With `repeated`, the flag is given once for each name. */
export function NamesField({ form, flag, label, names, none, repeated }: Named & { repeated?: boolean }) {
  const onChange = (value: string) => form.set({ [flag]: repeated ? splitNames(value, names) : value });
  if (names.length === 0) return null;
  return (
    <Field label={label}>
      <Picker label={label} none={none} names={names} value={form.get(flag)} onChange={onChange} />
    </Field>
  );
}

/** Splits at the first "where" that is no part of a known name. */
function splitSet(text: string, known: string[]): [names: string, condition: string] {
  const keyword = " where ";
  const place = known
    .filter((name) => name.includes(keyword))
    .reduce((masked, name) => masked.replaceAll(name, "_".repeat(name.length)), text)
    .indexOf(keyword);
  return place < 0 ? [text, ""] : [text.slice(0, place), text.slice(place + keyword.length)];
}

/** A set of units: names, and a condition. */
export function SetField({ form, flag, label, names, none }: Named) {
  const [picked, condition] = splitSet(form.get(flag), names);
  const set = (list: string, where: string) => form.set({ [flag]: where ? `${list || "all"} where ${where}` : list });
  return (
    <Field label={label}>
      <Picker label={label} none={none} names={names} value={picked} onChange={(list) => set(list, condition)} />
      <span class="muted">where</span>
      <TextInput
        label="Condition on the units"
        placeholder="hp <= 50"
        width={13}
        value={condition}
        onChange={(where) => set(picked, where)}
      />
    </Field>
  );
}

interface ListProps extends Flagged {
  /** The words of the button that adds one, and what it adds. */
  add: string;
  fresh: string;
  most?: number;
  item: (value: string, onChange: (value: string) => void) => ComponentChildren;
}

/** A flag that may be given several times: a line for each. */
export function ListField({ form, flag, label, hint, add, fresh, most = Infinity, item }: ListProps) {
  const values = form.all(flag);
  const set = (next: string[]) => form.set({ [flag]: next });
  return (
    <div class={`field list ${values.length > 0 ? "filled" : ""}`} title={hint}>
      <span class="caption">{label}</span>
      <div class="row">
        {values.map((value, place) => (
          <div key={place} class="row list-item">
            {item(value, (next) => set(values.with(place, next || fresh)))}
            <Button look="quiet" icon="cross" title="Remove" onClick={() => set(values.toSpliced(place, 1))} />
          </div>
        ))}
        {values.length < most && (
          <Button look="quiet" icon="plus" onClick={() => set([...values, fresh])}>
            {add}
          </Button>
        )}
      </div>
    </div>
  );
}

export function splitPair(text: string): [string, string] {
  const place = `${text}=`.indexOf("=");
  return [text.slice(0, place), text.slice(place + 1)];
}

interface PairsProps extends Flagged {
  add: string;
  most?: number;
  keys: string[];
  /** The values to offer for a key. The first is filled in when the key is chosen. */
  values?: (key: string) => string[];
  hints: [key: string, value: string];
}

/** A flag of the form KEY=VALUE. */
export function PairsField({ keys, values, hints, ...list }: PairsProps) {
  const item = (pair: string, onChange: (pair: string) => void) => {
    const [key, value] = splitPair(pair);
    return (
      <>
        <TextInput
          label={`${list.label}: which`}
          placeholder={hints[0]}
          suggestions={keys}
          width={17}
          value={key}
          onChange={(next) => onChange(`${next}=${values?.(next)[0] ?? value}`)}
        />
        <span class="muted">=</span>
        <TextInput
          label={`${list.label}: value`}
          placeholder={hints[1]}
          suggestions={values?.(key)}
          width={14}
          value={value}
          onChange={(next) => onChange(`${key}=${next}`)}
        />
      </>
    );
  };
  return <ListField {...list} fresh="=" item={item} />;
}

export function AxesField({ form, outline }: FieldProps) {
  const whole = ["encounter", ...(outline.variants.length > 0 ? ["variant"] : []), ...outline.choices];
  const ranges = (path: string) =>
    outline.params.find(({ name }) => name === path)?.range ?? (whole.includes(path) ? "all" : []);
  return (
    <PairsField
      form={form}
      flag="vary"
      label="Vary"
      add="Add a path"
      most={3}
      keys={[...whole, ...pathSuggestions(outline)]}
      values={(path) => [ranges(path)].flat()}
      hints={["hero.hp", "10..30 step 2"]}
    />
  );
}
