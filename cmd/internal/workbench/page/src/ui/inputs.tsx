// The inputs of forms. Each has a `label`, which is its accessible name.
import type { ComponentChildren } from "preact";
import { useId, useMemo, useState } from "preact/hooks";

interface Input {
  label: string;
  value: string;
  onChange: (value: string) => void;
}

export interface Option {
  value: string;
  label: string;
}

export function options(names: string[]): Option[] {
  return names.map((name) => ({ value: name, label: name }));
}

export function Select({ label, value, onChange, options }: Input & { options: Option[] }) {
  const all = options.some((option) => option.value === value) ? options : [{ value, label: value }, ...options];
  return (
    <select aria-label={label} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
      {all.map((option) => (
        <option key={option.value} value={option.value}>
          {option.label}
        </option>
      ))}
    </select>
  );
}

interface TextProps extends Input {
  placeholder?: string;
  suggestions?: string[];
  /** In characters. */
  width?: number;
  /** Whether a change waits for Enter, for leaving, or for a suggestion to be picked. */
  lazy?: boolean;
}

export function TextInput({ label, value, onChange, placeholder, suggestions, width, lazy }: TextProps) {
  const id = useId();
  const [typed, setTyped] = useState<string>();
  const list = useMemo(
    () => suggestions && [...new Set(suggestions)].map((text) => <option key={text} value={text} />),
    [suggestions],
  );

  function commit(text: string | undefined) {
    setTyped(undefined);
    if (text !== undefined && text !== value) onChange(text);
  }
  function onKeyDown(event: KeyboardEvent) {
    if (typed === undefined) return;
    if (event.key === "Enter") commit(typed);
    if (event.key === "Escape") commit(undefined);
  }
  return (
    <>
      <input
        type="text"
        aria-label={label}
        value={typed ?? value}
        placeholder={placeholder}
        list={list ? id : undefined}
        style={{ width: width && `calc(${width}ch + 18px)` }}
        spellcheck={false}
        autocomplete="off"
        onInput={({ currentTarget, inputType }) => {
          const isPicked = !inputType || inputType === "insertReplacementText";
          (lazy && !isPicked ? setTyped : commit)(currentTarget.value);
        }}
        onKeyDown={onKeyDown}
        onBlur={() => commit(typed)}
      />
      {list && <datalist id={id}>{list}</datalist>}
    </>
  );
}

export function Segments({ label, value, onChange, options }: Input & { options: Option[] }) {
  const name = useId();
  return (
    <div class="segments" role="radiogroup" aria-label={label}>
      {options.map((option) => (
        <label key={option.value}>
          <input type="radio" name={name} checked={option.value === value} onChange={() => onChange(option.value)} />
          {option.label}
        </label>
      ))}
    </div>
  );
}

export function Check(props: { label: string; checked: boolean; onChange: (checked: boolean) => void }) {
  return (
    <label class="check">
      <input
        type="checkbox"
        checked={props.checked}
        onChange={(event) => props.onChange(event.currentTarget.checked)}
      />
      <span class="clipped">{props.label}</span>
    </label>
  );
}

/** A caption over one or more inputs, which carry their own names. */
export function Field(props: { label: string; hint?: string; children: ComponentChildren }) {
  return (
    <div class="field" title={props.hint}>
      <span class="caption">{props.label}</span>
      <div class="row">{props.children}</div>
    </div>
  );
}
