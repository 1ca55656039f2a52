import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { broken, state } from "../core/draft";
import { capital } from "../core/words";
import type { Flag } from "../protocol";
import { Button } from "../ui/Button";
import { Icon } from "../ui/Icon";
import { Field, Select, TextInput } from "../ui/inputs";
import { figureOptions, pathSuggestions, skillOptions } from "./choices";
import { AxesField, type FieldProps, ListField, NamesField, PairsField, SwitchField, TextField } from "./fields";
import { packStudy, tidy } from "./request";

interface Props extends FieldProps {
  /** The flags that the children set. */
  flags: string[];
  /** The words of the button. */
  action: string;
  onRun: (packed: string) => void;
  children: ComponentChildren;
}

const examples: Record<string, string> = {
  fights: "automatic",
  seed: "1",
  precision: "0.5%",
  players: "as written",
  monsters: "as written",
};

function OtherField({ form, outline, flag: { name, kind, usage, repeatable } }: FieldProps & { flag: Flag }) {
  const label = capital(name.replaceAll("-", " "));
  const common = { form, flag: name, label, hint: capital(usage) };
  const select = (choices: typeof skillOptions) => (
    <Field label={label} hint={common.hint}>
      <Select label={label} options={choices} {...form.bind(name)} />
    </Field>
  );
  if (name === "skill") return select([...skillOptions, { value: "best", label: "Best" }]);
  if (name === "monster-skill") return select(skillOptions);
  if (name === "figure") return select([{ value: "", label: "The usual" }, ...figureOptions(outline)]);
  if (name === "vary") return <AxesField form={form} outline={outline} />;
  if (name === "variant") return <NamesField {...common} none="None" names={outline.variants} repeated />;
  if (kind === "PATH=VALUE")
    return <PairsField {...common} add="Change a value" keys={pathSuggestions(outline)} hints={["path", "value"]} />;
  if (kind === "") return <SwitchField {...common} />;
  if (!repeatable)
    return (
      <TextField {...common} placeholder={examples[name] ?? kind.toLowerCase()} width={kind === "MEMBERS" ? 20 : 10} />
    );
  const item = (value: string, onChange: (value: string) => void) => (
    <TextInput label={label} placeholder={kind.toLowerCase()} value={value.trimStart()} onChange={onChange} />
  );
  return <ListField {...common} add="Add" fresh=" " item={item} />;
}

/** A study's own inputs, and folded under them every other flag of its command. */
export function StudyForm({ form, outline, flags, action, onRun, children }: Props) {
  const [isOpen, setOpen] = useState(false);
  const command = state.value?.commands.find(({ name }) => name === form.request.command);
  const others = command?.flags.filter(({ name }) => !flags.includes(name)) ?? [];
  const given = tidy(form.request).flags.filter(({ name }) => !flags.includes(name));

  function onSubmit(event: Event) {
    event.preventDefault();
    onRun(packStudy(tidy(form.request)));
  }
  return (
    <form class="study-form" onSubmit={onSubmit}>
      <div class="fields">{children}</div>
      {isOpen && (
        <div class="fields more">
          {others.map((flag) => (
            <OtherField key={flag.name} form={form} outline={outline} flag={flag} />
          ))}
        </div>
      )}
      <div class="row">
        <button type="button" class="fold" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          <Icon name={isOpen ? "down" : "forward"} />
          More
        </button>
        <span class="muted spacer clipped">
          {given.map(({ name, value }) => `${name} ${value}`).join(", ") ||
            "Fights, seed, skill and changes for this run"}
        </span>
        <Button submit look="primary" icon="play" disabled={broken.value}>
          {action}
        </Button>
      </div>
    </form>
  );
}
