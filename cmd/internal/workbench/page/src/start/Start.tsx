import { open } from "../core/draft";
import type { State } from "../protocol";
import { Icon } from "../ui/Icon";
import { chooseFile, megabytes } from "./upload";

export function Start({ state }: { state: State }) {
  const { folder, files, starters, uploadLimit, game } = state;
  return (
    <main class="start">
      <div class="start-page">
        <h1>Change a number, and watch the odds move.</h1>
        <p class="lead">
          Open a game, bring your spreadsheet, or begin from a starter. No file changes until you save.
        </p>
        <div class="start-columns">
          <section>
            <h2>Games in this folder</h2>
            <p class="muted clipped" title={folder}>
              {folder}
            </p>
            <div class="start-files">
              {files.map((file) => (
                <button key={file} type="button" onClick={() => open({ file })}>
                  <Icon name="file" />
                  <span class="clipped spacer">{file}</span>
                  {file === game?.file && <span class="chip">open</span>}
                  <Icon name="forward" />
                </button>
              ))}
              {files.length === 0 && (
                <p class="muted">There is no rules file here yet. Pick a starter below, and save it.</p>
              )}
            </div>
          </section>
          <section>
            <h2>Your spreadsheet</h2>
            <p class="muted">Its rows become the units of {game ? game.outline.name || game.file : "a new game"}.</p>
            <button type="button" class="drop-zone" onClick={chooseFile}>
              <Icon name="upload" />
              <b>Drop a file here, or choose one</b>
              <span class="muted">CSV, workbook or JSON, up to {megabytes(uploadLimit)}</span>
            </button>
          </section>
        </div>
        <h2>Starters</h2>
        <p class="muted">Each is a small, whole game to make your own.</p>
        <div class="cards">
          {starters.map(({ name, about }) => (
            <button key={name} type="button" class="card" onClick={() => open({ starter: name })}>
              <b>{name}</b>
              <span class="muted">{about}</span>
            </button>
          ))}
        </div>
      </div>
    </main>
  );
}
