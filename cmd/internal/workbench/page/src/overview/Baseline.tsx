import { attempt } from "../core/draft";
import type { Game } from "../protocol";
import { Button } from "../ui/Button";

export function Baseline({ game }: { game: Game }) {
  return (
    <section class="baseline">
      <h3 class="caption">Baseline</h3>
      <p class="muted clipped" title={`Differences are from ${game.baseline}, on the same dice.`}>
        {game.differsFromBaseline
          ? `Differences are from ${game.baseline}.`
          : "After an edit, each figure shows its difference."}
      </p>
      <Button
        icon="pin"
        title="Measure differences from the game as it is now"
        disabled={!game.differsFromBaseline || game.problems.length > 0}
        onClick={() => attempt("pin", {}, "The game as it is now is the baseline.")}
      >
        Pin this version
      </Button>
    </section>
  );
}
