// Files that the designer brings.

export const fileInputId = "import-file";

/** Opens the browser's dialog for the one file input, which Import holds. */
export function chooseFile() {
  document.getElementById(fileInputId)?.click();
}

export function megabytes(bytes: number): string {
  return `${Number((bytes / 2 ** 20).toFixed(1))} MB`;
}
