import { count, nameKey } from "../core/words";
import type { Upload, UploadColumn } from "../protocol";
import { options, Select } from "../ui/inputs";

interface Props {
  upload: Upload;
  columns: UploadColumn[];
  onChange: (columns: UploadColumn[]) => void;
}

/** What a column may be read as: nothing, a key of the game, or a new stat. */
function readings({ title, key }: UploadColumn, keys: string[]) {
  const fromTitle = nameKey(title)
    .replace(/[^\p{L}\p{N}]+/gu, "_")
    .replace(/^_|_$/g, "");
  const fresh = [...new Set([key, fromTitle])].filter((name) => name && !keys.includes(name));
  return [
    { value: "", label: "Leave out" },
    ...options(keys),
    ...fresh.map((name) => ({ value: name, label: `${name} (new)` })),
  ];
}

export function ImportColumns({ upload, columns, onChange }: Props) {
  const classOf = (place: number) => (columns[place]?.key ? "" : "left-out");
  return (
    <div>
      <div class="table-scroll import-rows">
        <table class="table">
          <thead>
            <tr>
              {columns.map((column, place) => (
                <th key={place} class={classOf(place)}>
                  <span class="clipped">{column.title}</span>
                  <Select
                    label={`Read ${column.title} as`}
                    options={readings(column, upload.keys)}
                    value={column.key}
                    onChange={(key) => onChange(columns.with(place, { ...column, key }))}
                  />
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {upload.rows.map((row, line) => (
              <tr key={line}>
                {columns.map((_, place) => (
                  <td key={place} class={classOf(place)}>
                    {row[place]}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {upload.rowCount > upload.rows.length && (
        <p class="note">
          The first {upload.rows.length} of {count(upload.rowCount, "row")}.
        </p>
      )}
    </div>
  );
}
