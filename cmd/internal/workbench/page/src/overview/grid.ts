// The overview's fights: asked for again after each edit, and shown as they sharpen.
import { signal } from "@preact/signals";
import { failureOf, follow } from "../core/api";
import { view } from "../core/view";
import type { Failure, GridCell, GridFrame, GridRequest, Outline } from "../protocol";
import { splitNames } from "../ui/Picker";

/** Stands in the view for no path, since an empty one is the default. */
export const noPath = "none";

export function gridRequest({ params, encounters }: Outline): GridRequest {
  const path = view.path.value || params.find(({ name }) => name.toLowerCase() === "level")?.name || noPath;
  const range = view.range.value || params.find(({ name }) => name === path)?.range || "";
  const names = encounters.map(({ name }) => name);
  return {
    encounters: splitNames(view.encounters.value, names),
    path: path === noPath ? "" : path,
    range: path === noPath ? "" : range,
    figure: view.figure.value,
    skill: view.skill.value,
    fights: Number(view.fights.value) || 0,
    seed: Number(view.seed.value) || 0,
  };
}

/** A cell that is `old` is of an earlier revision, and stands in until this one's has been fought. */
export type ShownCell = GridCell & { old?: boolean };

export interface Grid {
  /** The game and the request. */
  key: string;
  revision: number;
  status: "running" | "done" | "stopped";
  failure?: Failure;
  frame?: Omit<GridFrame, "rows"> & { rows: (Omit<GridFrame["rows"][number], "cells"> & { cells: ShownCell[] })[] };
  /** Whether the frame's goals are of an earlier revision. */
  oldGoals?: boolean;
}

export type Frame = NonNullable<Grid["frame"]>;

export const grid = signal<Grid>();

function over(frame: GridFrame, last: Grid): Pick<Grid, "frame" | "oldGoals"> {
  const before = new Map(last.frame?.rows.map((row) => [row.encounter, row.cells]));
  const sameColumns = last.frame?.values.join("\n") === frame.values.join("\n");
  const rows = frame.rows.map((row) => ({
    ...row,
    cells: row.cells.map((cell, place) => {
      const old = sameColumns ? before.get(row.encounter)?.[place] : undefined;
      return !frame.done && !cell.figure && cell.fights === 0 && old?.figure ? { ...old, old: true } : cell;
    }),
  }));
  const oldGoals = !frame.done && frame.goals.length === 0;
  return { frame: { ...frame, rows, goals: oldGoals ? (last.frame?.goals ?? []) : frame.goals }, oldGoals };
}

let fighting: AbortController | undefined;

function update(next: Partial<Grid>) {
  grid.value = { ...(grid.peek() as Grid), ...next };
}

export function stopGrid() {
  fighting?.abort();
  if (grid.peek()?.status === "running") update({ status: "stopped" });
}

export async function startGrid(key: string, revision: number, request: GridRequest) {
  fighting?.abort();
  fighting = new AbortController();
  const { signal } = fighting;
  const last = grid.peek();
  grid.value = { ...(last?.key === key ? last : {}), key, revision, status: "running", failure: undefined };
  try {
    await follow("grid", request, signal, (frame) => {
      update({ ...over(frame, grid.peek() as Grid), status: frame.done ? "done" : "running" });
    });
  } catch (error) {
    if (!signal.aborted) update({ status: "stopped", failure: failureOf(error) });
  }
}
