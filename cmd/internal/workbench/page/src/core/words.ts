// Small pieces of wording.

export function count(n: number, noun: string, plural = `${noun}s`): string {
  return `${n.toLocaleString("en")} ${n === 1 ? noun : plural}`;
}

/** The rules ignore letter case, and take a space or a hyphen for an underscore. */
export function nameKey(name: string): string {
  return name.trim().toLowerCase().replace(/[ -]/g, "_");
}

export function capital(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export const collator = new Intl.Collator("en", { numeric: true });

/** The key that goes with a shortcut's letter. */
export const modifier = /Mac/.test(navigator.userAgent) ? "⌘" : "Ctrl";
