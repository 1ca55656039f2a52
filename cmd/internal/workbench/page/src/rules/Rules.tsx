import { useEffect } from "preact/hooks";
import { ask } from "../core/api";
import { revision } from "../core/draft";
import { useLatest } from "../core/useLatest";
import { go, view } from "../core/view";
import type { Game, GameFile } from "../protocol";
import { Select } from "../ui/inputs";
import { FailureBanner } from "../ui/Problems";
import { Loading } from "../ui/states";
import { Buffer } from "./buffer";
import { CursorSlider } from "./CursorSlider";
import { learn } from "./language";
import { extensionsFor } from "./setup";
import { TextEditor } from "./TextEditor";

/** By game and file. */
const buffers = new Map<string, Buffer>();

async function load(key: string, file: GameFile): Promise<Buffer> {
  const text = await ask("text", { file: file.name });
  const buffer = buffers.get(key) ?? new Buffer(file.name, text, extensionsFor(file));
  buffers.set(key, buffer);
  buffer.follow(text);
  return buffer;
}

export function Rules({ game }: { game: Game }) {
  const files = game.files.filter(({ text }) => text);
  const named = (wanted: string) => files.find(({ name }) => name === wanted);
  const file = named(view.file.value) ?? named(game.file) ?? files[0];
  const { value: words } = useLatest(() => ask("words", {}), revision.value);
  useEffect(() => learn(words?.words ?? []), [words]);
  return file ? <RulesFile key={file.name} game={game} file={file} files={files} /> : null;
}

function RulesFile({ game, file, files }: { game: Game; file: GameFile; files: GameFile[] }) {
  const { value: buffer, failure } = useLatest(() => load(`${game.file}\n${file.name}`, file), revision.value);
  const choices = files.map(({ name, edited }) => ({ value: name, label: edited ? `${name} (edited)` : name }));
  return (
    <>
      <div class="toolbar rules-bar">
        {files.length > 1 && (
          <Select label="File" options={choices} value={file.name} onChange={(file) => go({ file })} />
        )}
        {buffer && <CursorSlider buffer={buffer} />}
      </div>
      {failure && <FailureBanner failure={failure} />}
      {buffer ? <TextEditor buffer={buffer} game={game} /> : !failure && <Loading>Reading {file.name}…</Loading>}
    </>
  );
}
