// Long work. It goes on while another tab is looked at, and its results are kept for Back.
import { computed, effect, signal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { failureOf, follow } from "../core/api";
import { broken, gameFile } from "../core/draft";
import type { Failure, Result } from "../protocol";
import { unpackStudy } from "./request";

export interface Job {
  /** The request, packed. */
  asked: string;
  status: "running" | "done" | "stopped";
  started: number;
  fights: number;
  progress: number;
  result?: Result;
  failure?: Failure;
}

const mostKept = 8;

/** Does one job at a time. */
export class Runner {
  readonly job = signal<Job>();
  readonly isRunning = computed(() => this.job.value?.status === "running");
  private readonly finished = new Map<string, Job>();
  private running?: AbortController;

  constructor() {
    effect(() => {
      if (gameFile.value) this.forget();
    });
  }

  private forget() {
    this.running?.abort();
    this.finished.clear();
    this.job.value = undefined;
  }

  private update(next: Partial<Job>) {
    const job = { ...(this.job.peek() as Job), ...next };
    this.job.value = job;
    if (job.status === "done") this.finished.set(job.asked, job);
    for (const asked of [...this.finished.keys()].slice(0, -mostKept)) this.finished.delete(asked);
  }

  /** Shows a request's job, and runs it only if it is new. */
  show(asked: string) {
    if (this.job.peek()?.asked === asked) return;
    this.running?.abort();
    this.job.value = this.finished.get(asked);
    if (!this.job.peek()) this.run(asked);
  }

  async run(asked: string) {
    this.running?.abort();
    this.running = new AbortController();
    const { signal } = this.running;
    this.job.value = { asked, status: "running", started: Date.now(), fights: 0, progress: 0 };
    try {
      await follow("study", unpackStudy(asked), signal, ({ done, fights, progress, result }) => {
        this.update({ status: done ? "done" : "running", fights, progress, result });
      });
      if (!signal.aborted) this.stop();
    } catch (error) {
      if (!signal.aborted) this.update({ status: "stopped", failure: failureOf(error) });
    }
  }

  stop() {
    this.running?.abort();
    if (this.isRunning.peek()) this.update({ status: "stopped" });
  }

  /** Says that the result is as true of one revision as of another, since the change between them moves no fight. */
  carryOver(from: number, to: number) {
    const result = this.job.peek()?.result;
    if (result?.revision === from) this.update({ result: { ...result, revision: to } });
  }
}

export const runners = { study: new Runner(), match: new Runner(), tune: new Runner(), export: new Runner() };

/** The job of the request that the view holds, if it holds one. After a reload it is run again. */
export function useJob(runner: Runner, asked: string): Job | undefined {
  useLayoutEffect(() => {
    if (asked && !broken.value) runner.show(asked);
  }, [asked, broken.value]);
  const job = runner.job.value;
  return job?.asked === asked ? job : undefined;
}
