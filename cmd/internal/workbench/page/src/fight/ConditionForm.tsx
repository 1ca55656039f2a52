import { useState } from "preact/hooks";
import { game } from "../core/draft";
import { Button } from "../ui/Button";
import { TextInput } from "../ui/inputs";

const examples = ["won and round > 8", "won and count(players) == 1", "not won and round <= 3"];

export function ConditionForm({ value, onFind }: { value: string; onFind: (condition: string) => void }) {
  const [condition, setCondition] = useState(value);
  const builtIn = ["win", "loss", "draw", "timeout", "rounds", "hp_left", "survivors"];
  const measures = game.value?.outline.figures.map(({ name }) => name).filter((name) => !builtIn.includes(name)) ?? [];

  function onSubmit(event: Event) {
    event.preventDefault();
    onFind(condition.trim());
  }
  return (
    <form class="row condition" onSubmit={onSubmit}>
      <TextInput
        label="Condition"
        placeholder={examples[0]}
        suggestions={[...examples, ...measures]}
        width={30}
        value={condition}
        onChange={setCondition}
      />
      <Button submit disabled={condition.trim() === ""}>
        Find
      </Button>
    </form>
  );
}
