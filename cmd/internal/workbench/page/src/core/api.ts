// Requests to the program that served the page.
import type { Failure, Problem, Routes, Streams } from "../protocol";

const token = new URLSearchParams(location.search).get("token") ?? "";

/** The program's answer to a request that it did not carry out. The status is 0 if there was no answer. */
export class Refusal extends Error implements Failure {
  readonly problems: Problem[];
  readonly status: number;

  constructor(failure: Failure, status: number) {
    super(failure.message);
    this.problems = failure.problems;
    this.status = status;
  }
}

const unanswered: Failure = { message: "The program did not answer. Check that it is still running.", problems: [] };

export function failureOf(error: unknown): Failure {
  return error instanceof Refusal ? error : { message: String(error), problems: [] };
}

interface Options {
  signal?: AbortSignal;
  query?: Record<string, string>;
}

async function post(route: string, body: unknown, { signal, query }: Options): Promise<Response> {
  const isFile = body instanceof Blob;
  const response = await fetch(`/api/${route}?${new URLSearchParams({ ...query, token })}`, {
    method: "POST",
    headers: { "Content-Type": isFile ? "application/octet-stream" : "application/json" },
    body: isFile ? body : JSON.stringify(body),
    signal,
  }).catch(() => {
    throw new Refusal(unanswered, 0);
  });
  if (response.ok) return response;
  const failure: Failure = await response.json().catch(() => ({ message: response.statusText, problems: [] }));
  throw new Refusal(failure, response.status);
}

export async function ask<R extends keyof Routes>(
  route: R,
  body: Routes[R][0],
  options: Options = {},
): Promise<Routes[R][1]> {
  return (await post(route, body, options)).json();
}

/** Calls `show` with each frame, and throws the failure of a frame that has one. */
export async function follow<R extends keyof Streams>(
  route: R,
  body: Streams[R][0],
  signal: AbortSignal,
  show: (frame: Streams[R][1]) => void,
): Promise<void> {
  const response = await post(route, body, { signal });
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  while (reader) {
    const { done, value } = await reader.read().catch(() => {
      throw new Refusal(unanswered, 0);
    });
    if (done || signal.aborted) return;
    const lines = (rest + value).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) {
      const frame: Streams[R][1] = JSON.parse(line);
      if (frame.failure) throw new Refusal(frame.failure, response.status);
      show(frame);
    }
  }
}
