import { useState } from "preact/hooks";
import { go } from "../core/view";
import { Button } from "../ui/Button";
import { Segments, TextInput } from "../ui/inputs";
import { type Cell, enter, slide } from "./cells";
import { NumberSlider } from "./NumberSlider";
import { numerals, rangeAround, replaced } from "./numbers";

interface Props {
  name: string;
  title: string;
  /** Absent on a row's name. */
  cell?: Cell;
  /** What the cell held when it was last saved, if it has changed. */
  before?: string;
  onEdit: (work: Promise<void>) => void;
}

const mostNumbers = 6;

/** The cell in hand: its whole text, and a slider for any one of the numbers in it. */
export function ValueBar({ name, title, cell, before, onEdit }: Props) {
  const [picked, setPicked] = useState(0);
  if (!cell) {
    return (
      <div class="value-bar">
        <p class="muted">Pick a cell to change it. A block that is pasted on the names finds its rows by name.</p>
      </div>
    );
  }
  const { path, own, text } = cell;
  const numbers = numerals(text).slice(0, mostNumbers);
  const place = picked < numbers.length ? picked : 0;
  const numeral = numbers[place];
  const choices = numbers.map(({ from, to, percent }, i) => ({
    value: `${i}`,
    label: text.slice(from, to + (percent ? 1 : 0)),
  }));
  return (
    <div class="value-bar">
      <div class="row">
        <span class="value-name clipped" title={path}>
          <b>{name}</b> {title}
        </span>
        <TextInput
          lazy
          label="The value in hand"
          value={own}
          placeholder={text ? `${text} (inherited)` : "Not set"}
          onChange={(value) => onEdit(enter([{ path, value: value.trim() }]))}
        />
        {before !== undefined && (
          <span class="was muted clipped" title={before}>
            was {before || "not set"}
          </span>
        )}
      </div>
      {numeral ? (
        <div class="row">
          {numbers.length > 1 && (
            <Segments
              label="The number to slide"
              options={choices}
              value={`${place}`}
              onChange={(i) => setPicked(Number(i))}
            />
          )}
          <NumberSlider
            key={place}
            numeral={numeral}
            onSlide={(value) => onEdit(slide({ path, value: replaced(text, numeral, value) }))}
          />
          <Button
            look="quiet"
            icon="curve"
            title="Show the overview against this number"
            onClick={() => go({ tab: "", path, range: rangeAround(text, numeral), value: "" })}
          >
            Vary
          </Button>
        </div>
      ) : (
        <p class="row muted">A value with a number in it gets a slider here.</p>
      )}
    </div>
  );
}
