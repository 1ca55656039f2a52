import { figureOptions, setNames } from "../study/choices";
import {
  EncountersField,
  type FieldProps,
  ListField,
  NamesField,
  SetField,
  SwitchField,
  splitPair,
  TextField,
} from "../study/fields";
import { Field, Select, TextInput } from "../ui/inputs";

export const matchFlags = ["win", "goal", "from", "size", "unique", "keep", "adjust", "wave", "parties"];

interface RangeProps {
  label: string;
  value: string;
  hints: [string, string];
  /** Follows each end that is a bare number. */
  unit?: string;
  onChange: (range: string) => void;
}

/** The two ends of LOW..HIGH. One end alone stands for itself. */
function RangeInput({ label, value, hints, unit = "", onChange }: RangeProps) {
  const [low = "", high = ""] = value.split("..");
  const withUnit = (end: string) => (/^[\d.]+$/.test(end.trim()) ? end.trim() + unit : end.trim());
  const set = (ends: string[]) => onChange(ends[1] ? ends.map(withUnit).join("..") : withUnit(ends[0] ?? ""));
  return (
    <>
      <TextInput
        lazy
        label={`${label}, from`}
        placeholder={hints[0]}
        width={5}
        value={low}
        onChange={(end) => set([end, high])}
      />
      <span class="muted">to</span>
      <TextInput
        lazy
        label={`${label}, to`}
        placeholder={hints[1]}
        width={5}
        value={high}
        onChange={(end) => set([low, end])}
      />
    </>
  );
}

export function MatchFields(props: FieldProps) {
  const { form, outline } = props;
  const figures = figureOptions(outline).filter(({ value }) => value !== "win");
  const goal = (pair: string, onChange: (pair: string) => void) => {
    const [figure, range] = splitPair(pair);
    return (
      <>
        <Select
          label="The goal's figure"
          options={figures}
          value={figure}
          onChange={(next) => onChange(`${next}=${range}`)}
        />
        <RangeInput
          label="The goal"
          hints={["3", "5"]}
          value={range}
          onChange={(next) => onChange(`${figure}=${next}`)}
        />
      </>
    );
  };
  return (
    <>
      <h3 class="fields-title">The fight that you want</h3>
      <EncountersField {...props} />
      <Field label="The players win">
        <RangeInput label="Win rate" hints={["any", "any"]} unit="%" {...form.bind("win")} />
      </Field>
      <ListField form={form} flag="goal" label="Other goals" add="Add a goal" fresh="rounds=3..5" item={goal} />
      <h3 class="fields-title">What may change</h3>
      <SetField form={form} flag="from" label="Choose monsters from" none="Its own" names={setNames(outline)} />
      <Field label="Monsters in a party">
        <RangeInput label="Size" hints={["1", "40"]} {...form.bind("size")} />
      </Field>
      <NamesField form={form} flag="adjust" label="Move their stats" none="None" names={outline.stats} />
      <TextField form={form} flag="keep" label="Always with" placeholder="2 goblin, ogre" width={15} />
      <TextField form={form} flag="wave" label="Only wave" placeholder="" width={6} />
      <TextField form={form} flag="parties" label="Parties" placeholder="5" width={5} />
      <SwitchField form={form} flag="unique" label="No unit twice" />
    </>
  );
}
