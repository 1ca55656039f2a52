import { useEffect } from "preact/hooks";
import { connection, state } from "../core/draft";
import { view } from "../core/view";
import { Import } from "../start/Import";
import { Start } from "../start/Start";
import { Banner, Loading } from "../ui/states";
import { Bench } from "./Bench";
import { Conflicts } from "./Conflicts";
import { useShortcuts } from "./shortcuts";
import { Toasts } from "./Toasts";
import { TopBar } from "./TopBar";

export function App() {
  const now = state.value;
  const game = now?.game;
  const isStarting = !game || view.screen.value === "start";
  const title = game ? `${game.unsaved ? "• " : ""}${game.outline.name || game.file} – Oddsmith` : "Oddsmith";
  useShortcuts();
  useEffect(() => {
    document.title = title;
  }, [title]);

  return (
    <div class="app">
      <TopBar game={game} isStarting={isStarting} />
      {connection.value !== "open" && (
        <Banner tone="problem">
          <strong>{connection.value === "lost" ? "The program has stopped." : "This page is out of date."}</strong>{" "}
          {connection.value === "lost" ? "Start Oddsmith again, and use" : "Use"} the address that the program prints or
          opens. Your unsaved changes are kept.
        </Banner>
      )}
      {game && game.conflicts.length > 0 && <Conflicts files={game.conflicts} />}
      {!now && connection.value === "open" && <Loading>Opening the workbench…</Loading>}
      {now && (isStarting ? <Start state={now} /> : <Bench key={game.file} game={game} />)}
      {now && <Import limit={now.uploadLimit} />}
      <Toasts />
    </div>
  );
}
