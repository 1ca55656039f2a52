import { useLayoutEffect, useRef } from "preact/hooks";

type Events = WindowEventMap & DocumentEventMap;

/**
 * Hears an event anywhere on the page for just as long as the component is in it. A plain effect starts and ends
 * after the next paint, and until then a key would go to a component that has been replaced.
 */
export function useListener<T extends keyof Events>(type: T, listener: (event: Events[T]) => void, capture = false) {
  const latest = useRef(listener);
  latest.current = listener;
  useLayoutEffect(() => {
    const listening = new AbortController();
    addEventListener(type, (event) => latest.current(event as Events[T]), { signal: listening.signal, capture });
    return () => listening.abort();
  }, [type, capture]);
}
