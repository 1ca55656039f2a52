import { useState } from "preact/hooks";
import { ask } from "../core/api";
import { complain, say } from "../core/toasts";
import { useListener } from "../core/useListener";
import type { Upload } from "../protocol";
import { Icon } from "../ui/Icon";
import { Spinner } from "../ui/states";
import { ImportDialog } from "./ImportDialog";
import { fileInputId, megabytes } from "./upload";

/** Takes a file that is dropped anywhere on the page, or chosen. */
export function Import({ limit }: { limit: number }) {
  const [isOver, setOver] = useState(false);
  const [reading, setReading] = useState("");
  const [upload, setUpload] = useState<Upload>();

  async function take(file?: File) {
    if (!file) return;
    if (file.size > limit) {
      const advice = "Put it in the game's folder, and name it under sheets in the rules.";
      say("failure", `${file.name} is over the limit of ${megabytes(limit)}. ${advice}`);
      return;
    }
    setReading(file.name);
    await ask("upload", file, { query: { name: file.name } }).then(setUpload, complain);
    setReading("");
  }

  function onDrag(event: DragEvent) {
    if (!event.dataTransfer?.types.includes("Files")) return;
    // The browser would open the file, and the editor would paste it.
    event.preventDefault();
    event.stopPropagation();
    setOver(event.type === "dragover" || (event.type === "dragleave" && event.relatedTarget !== null));
    if (event.type === "drop") take(event.dataTransfer.files[0]);
  }
  useListener("dragover", onDrag, true);
  useListener("dragleave", onDrag, true);
  useListener("drop", onDrag, true);

  return (
    <>
      <input
        id={fileInputId}
        type="file"
        hidden
        accept=".csv,.tsv,.txt,.xlsx,.xlsm,.json"
        onChange={({ currentTarget }) => {
          take(currentTarget.files?.[0]);
          currentTarget.value = "";
        }}
      />
      {(isOver || reading) && (
        <div class="drop-veil" role="status">
          {reading ? <Spinner /> : <Icon name="upload" />}
          {reading ? `Reading ${reading}…` : "Drop a CSV, workbook or JSON file to see its rows"}
        </div>
      )}
      {upload && <ImportDialog key={upload.id} first={upload} onClose={() => setUpload(undefined)} />}
    </>
  );
}
