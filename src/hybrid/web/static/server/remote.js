// How every part of the page waits for the server.

import { useLayoutEffect, useState } from "../preact.js";
import { access, isTransient } from "./api.js";

export const RETRY_MS = 3000;

/**
 * Run `load(signal)` whenever `inputs` or the key change. A late answer is dropped, the last good `data` stays
 * through waits and failures, and a transient failure is tried again until it passes.
 */
export function useRemote(inputs, load, delay = 0) {
  const [result, setResult] = useState({});
  const [attempt, setAttempt] = useState(0);
  const wanted = JSON.stringify([inputs, access.value.key, attempt]);

  useLayoutEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    let timer;
    async function run() {
      try {
        const data = await load(signal);
        if (!signal.aborted) setResult({ data, wanted });
      } catch (error) {
        if (signal.aborted) return;
        setResult(({ data }) => ({ data, error, wanted }));
        if (isTransient(error)) timer = setTimeout(run, RETRY_MS);
      }
    }
    if (delay) timer = setTimeout(run, delay);
    else run();
    return () => {
      controller.abort();
      clearTimeout(timer);
    };
  }, [wanted]);

  return { data: result.data, error: result.error, waiting: result.wanted !== wanted, retry: () => setAttempt(attempt + 1) };
}
