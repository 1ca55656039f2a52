import { useState } from "preact/hooks";
import { save, undoLast } from "../core/draft";
import { go } from "../core/view";
import { count, modifier } from "../core/words";
import type { Game } from "../protocol";
import { Button } from "../ui/Button";
import { Icon } from "../ui/Icon";
import { KeyHelp } from "./KeyHelp";

function standing({ unsaved, changes }: Game): string {
  if (changes.length > 0) return count(changes.length, "unsaved change");
  return unsaved ? "Not saved yet" : "Saved";
}

export function TopBar({ game, isStarting }: { game?: Game; isStarting: boolean }) {
  const [isHelping, setHelping] = useState(false);
  return (
    <header class="top">
      <span class="logo">
        <Icon name="dice" />
      </span>
      <span class="brand">Oddsmith</span>
      {game && isStarting && (
        <Button look="quiet" icon="back" onClick={() => go({ screen: "" })}>
          <span class="clipped">Back to {game.outline.name || game.file}</span>
        </Button>
      )}
      {game && !isStarting && (
        <>
          <Button look="quiet" title="Open another game" onClick={() => go({ screen: "start" })}>
            <h1 class="clipped">{game.outline.name || game.file}</h1>
            <span class="muted clipped">{game.file}</span>
            <Icon name="down" />
          </Button>
          <span class="spacer" />
          <span class={`save-state ${game.unsaved ? "unsaved" : ""}`} role="status">
            {standing(game)}
          </span>
          <Button look="quiet" icon="keyboard" title="Keys" onClick={() => setHelping(true)} />
          <Button
            icon="undo"
            title={`Undo the last change (${modifier}+Z)`}
            disabled={!game.changes.length}
            onClick={undoLast}
          >
            Undo
          </Button>
          <Button
            look="primary"
            title={`Write the changes to the game's files (${modifier}+S)`}
            disabled={!game.unsaved}
            onClick={save}
          >
            Save
          </Button>
        </>
      )}
      {isHelping && <KeyHelp onClose={() => setHelping(false)} />}
    </header>
  );
}
