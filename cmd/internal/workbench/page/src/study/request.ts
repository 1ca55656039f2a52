// A study's request, as forms edit it and as the view holds it.
import { useState } from "preact/hooks";
import { gameFile } from "../core/draft";
import type { StudyRequest } from "../protocol";

export function blank(command: string): StudyRequest {
  return { command, encounter: "", flags: [] };
}

/** Without the flags that are left empty. */
export function tidy(request: StudyRequest): StudyRequest {
  return { ...request, flags: request.flags.filter(({ value }) => !/^[\s=.]*$/.test(value)) };
}

export function packStudy({ command, encounter, flags, baseline }: StudyRequest): string {
  const pairs = flags.map(({ name, value }) => [name, value]);
  const head = [
    ["", command],
    ...(encounter ? [["encounter", encounter]] : []),
    ...(baseline ? [["baseline", "true"]] : []),
  ];
  return new URLSearchParams([...head, ...pairs]).toString().slice(1);
}

export function unpackStudy(packed: string): StudyRequest {
  const request = blank("");
  for (const [name, value] of new URLSearchParams(`=${packed}`)) {
    if (name === "") request.command = value;
    else if (name === "encounter") request.encounter = value;
    else if (name === "baseline") request.baseline = true;
    else request.flags.push({ name, value });
  }
  return request;
}

/** Reads and changes a request for a form. */
export class Form {
  constructor(
    public request: StudyRequest,
    private readonly onChange: (request: StudyRequest) => void,
  ) {}

  /** Takes effect at once, since leaving an input and pressing a button may come before the next drawing. */
  replace(request: StudyRequest) {
    this.request = request;
    this.onChange(request);
  }

  all(flag: string): string[] {
    return this.request.flags.filter(({ name }) => name === flag).map(({ value }) => value);
  }

  get(flag: string): string {
    return this.all(flag).join(",");
  }

  /** Gives each flag these values, in place of any that it had. */
  set(flags: Record<string, string | string[]>) {
    const others = this.request.flags.filter(({ name }) => !(name in flags));
    const given = Object.entries(flags).flatMap(([name, values]) => [values].flat().map((value) => ({ name, value })));
    this.replace({ ...this.request, flags: [...others, ...given.filter(({ value }) => value !== "")] });
  }

  /** The properties of an input for one flag. */
  bind(flag: string) {
    return { value: this.get(flag), onChange: (value: string) => this.set({ [flag]: value }) };
  }
}

/** By game and command, what each form last held, and the request that had been run at the time. */
const drafts = new Map<string, { ran: string; request: StudyRequest }>();

/** A form that is as it was left, until another request is run or gone back to. */
export function useForm(command: string, ran: string, fresh: () => StudyRequest): Form {
  const [, redraw] = useState({});
  const key = `${gameFile.value}\n${command}`;
  const draft = drafts.get(key);
  const request = draft && (ran === "" || ran === draft.ran) ? draft.request : ran ? unpackStudy(ran) : fresh();
  drafts.set(key, { ran, request });
  return new Form(request, (request) => {
    drafts.set(key, { ran, request });
    redraw({});
  });
}
