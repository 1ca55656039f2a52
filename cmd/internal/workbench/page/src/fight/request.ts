// The fight that the view names.
import { go, pack } from "../core/view";
import type { FightRequest } from "../protocol";

export function showFight({ encounter, set: [setting], skill, find, seed }: FightRequest) {
  const parts = {
    encounter,
    path: setting?.path ?? "",
    value: setting?.value ?? "",
    skill,
    find,
    seed: `${seed || ""}`,
  };
  go({ tab: "fight", fight: pack(Object.entries(parts)), step: "" });
}

export function fightRequest(packed: string, firstEncounter: string): FightRequest {
  const parts = new URLSearchParams(packed);
  const path = parts.get("path");
  return {
    encounter: parts.get("encounter") ?? firstEncounter,
    set: path ? [{ path, value: parts.get("value") ?? "" }] : [],
    skill: parts.get("skill") ?? "",
    find: parts.get("find") ?? "win",
    seed: Number(parts.get("seed")) || 0,
  };
}
