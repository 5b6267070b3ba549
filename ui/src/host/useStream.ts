import { useCallback, useEffect, useState } from "react";
import type { HostError, Streams } from "./bindings";
import { subscribe } from "./client";

export type StreamState<Value> = {
  /** The latest value. It outlives an error, so a dropped connection does not blank the screen. */
  data: Value | undefined;
  error: HostError | null;
  retry: () => void;
};

/**
 * Follows a stream whose every event is the whole latest value. `params` compares by value.
 * `owner` names whose stream it is, where that can change: a new one starts afresh, null waits.
 */
export function useStream<Name extends keyof Streams>(
  name: Name,
  params: Streams[Name]["params"],
  owner: string | null = "",
): StreamState<Streams[Name]["event"]> {
  const key = JSON.stringify([name, params, owner]);
  const [attempt, setAttempt] = useState(0);
  const [latest, setLatest] = useState<{ key: string; data: Streams[Name]["event"] }>();
  const [ended, setEnded] = useState<{ key: string; attempt: number; error: HostError | null }>();

  useEffect(() => {
    const [name, params, owner]: [Name, Streams[Name]["params"], string | null] = JSON.parse(key);
    if (owner === null) return undefined;
    const unsubscribe = subscribe(
      name,
      params,
      (data) => setLatest({ key, data }),
      (error) => setEnded({ key, attempt, error }),
    );
    return () => {
      unsubscribe();
      setEnded(undefined);
    };
  }, [key, attempt]);

  const retry = useCallback(() => setAttempt((count) => count + 1), []);
  // Checking the key keeps one subject's value from showing for a frame under the next one's name.
  return {
    data: latest?.key === key ? latest.data : undefined,
    error: ended?.key === key && ended.attempt === attempt ? ended.error : null,
    retry,
  };
}
