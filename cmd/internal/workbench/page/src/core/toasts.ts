// Brief messages at the foot of the window.
import { signal } from "@preact/signals";
import type { Failure } from "../protocol";
import { failureOf } from "./api";

export interface Toast extends Failure {
  kind: "done" | "notice" | "failure";
  action?: { label: string; run: () => void };
}

export const toasts = signal<Toast[]>([]);

export function dismiss(toast: Toast) {
  toasts.value = toasts.peek().filter((other) => other !== toast);
}

const seconds = { done: 5, notice: 20, failure: 20 };

/** A toast replaces the last of its kind. */
export function say(kind: Toast["kind"], message: string, more: Partial<Toast> = {}) {
  const toast = { kind, message, problems: [], ...more };
  toasts.value = [...toasts.peek().filter((other) => other.kind !== kind), toast];
  setTimeout(() => dismiss(toast), 1000 * seconds[kind]);
}

export function complain(error: unknown) {
  const { message, problems } = failureOf(error);
  say("failure", message, { problems });
}
