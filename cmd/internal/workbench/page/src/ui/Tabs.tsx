import type { ComponentChildren } from "preact";

export interface Tab {
  id: string;
  label: string;
  mark?: ComponentChildren;
}

interface Props {
  label: string;
  tabs: Tab[];
  current: string;
  onPick: (id: string) => void;
}

const moves: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

export function Tabs({ label, tabs, current, onPick }: Props) {
  function onKeyDown(event: KeyboardEvent) {
    const move = moves[event.key];
    if (!move || event.altKey) return;
    const place = (tabs.findIndex(({ id }) => id === current) + move + tabs.length) % tabs.length;
    const next = (event.currentTarget as HTMLElement).children[place] as HTMLElement;
    next.focus();
    next.click();
  }
  return (
    <div class="tabs" role="tablist" aria-label={label} onKeyDown={onKeyDown}>
      {tabs.map(({ id, label, mark }) => (
        <button
          key={id}
          type="button"
          role="tab"
          aria-selected={id === current}
          tabIndex={id === current ? 0 : -1}
          onClick={() => onPick(id)}
        >
          {label}
          {mark}
        </button>
      ))}
    </div>
  );
}
