import { useEffect, useRef, useState } from "preact/hooks";
import type { Failure } from "../protocol";
import { failureOf } from "./api";

/**
 * Loads a value again whenever `version` changes, and keeps the last one meanwhile. One request is out at a time, so
 * a run of edits neither piles requests up nor starves the screen.
 */
export function useLatest<T>(load: () => Promise<T>, version: unknown): { value?: T; failure?: Failure } {
  const [answer, setAnswer] = useState<{ value?: T; failure?: Failure }>({});
  const work = useRef<{ busy: boolean; next?: () => Promise<T> }>({ busy: false }).current;

  async function drain() {
    work.busy = true;
    for (let next = work.next; next; next = work.next) {
      work.next = undefined;
      await next().then(
        (value) => setAnswer({ value }),
        (error) => setAnswer(({ value }) => ({ value, failure: failureOf(error) })),
      );
    }
    work.busy = false;
  }

  useEffect(() => {
    work.next = load;
    if (!work.busy) drain();
  }, [version]);
  return answer;
}
