import { useLayoutEffect, useRef } from "preact/hooks";

interface Props {
  text: string;
  /** Whether editing began by typing. The arrows then leave the cell, as in a spreadsheet. */
  typed: boolean;
  /** The value is absent if it is dropped. The key says which way to go, and is absent if the focus left. */
  onFinish: (value: string | undefined, key?: string) => void;
}

export function CellInput({ text, typed, onFinish }: Props) {
  const input = useRef<HTMLInputElement>(null);
  const isFinished = useRef(false);
  useLayoutEffect(() => {
    input.current?.focus();
    input.current?.setSelectionRange(text.length, text.length);
  }, []);

  function finish(value: string | undefined, key?: string) {
    if (isFinished.current) return;
    isFinished.current = true;
    onFinish(value, key);
  }
  function onKeyDown(event: KeyboardEvent) {
    const { key, shiftKey } = event;
    const value = input.current?.value;
    if (event.isComposing) return;
    if (key === "Escape") finish(undefined, key);
    else if (key === "Enter") finish(value, shiftKey ? "ArrowUp" : "ArrowDown");
    else if (key === "Tab") finish(value, shiftKey ? "ArrowLeft" : "ArrowRight");
    else if (typed && key.startsWith("Arrow")) finish(value, key);
    else return;
    event.preventDefault();
  }
  return (
    <input
      ref={input}
      type="text"
      aria-label="The cell's value"
      defaultValue={text}
      spellcheck={false}
      onKeyDown={onKeyDown}
      onBlur={() => finish(input.current?.value)}
    />
  );
}
