import { useEffect } from "react";
import { useAccountKey } from "../features/account";
import { call } from "../host";

const INPUTS = ["keydown", "pointerdown", "pointermove", "wheel", "touchstart"];
const INTERVAL_MS = 60_000;

/** Calls `listener` for input anywhere, before the page handles it, until the result is called. */
export function onInput(listener: (event: Event) => void): () => void {
  const options = { capture: true, passive: true };
  for (const type of INPUTS) addEventListener(type, listener, options);
  return () => {
    for (const type of INPUTS) removeEventListener(type, listener, options);
  };
}

/** A listener that reports a person's input, and no script's, at most once a minute. */
export function activityListener(report: () => void): (event: { isTrusted: boolean }) => void {
  let reportedAt = Number.NEGATIVE_INFINITY;
  return ({ isTrusted }) => {
    // The wall clock runs on through sleep, but it can also be set back.
    if (!isTrusted || Math.abs(Date.now() - reportedAt) < INTERVAL_MS) return;
    reportedAt = Date.now();
    report();
  };
}

/** Keeps the session alive for as long as someone is really there. */
export function useActivity(): void {
  const account = useAccountKey();
  useEffect(() => {
    if (account === null) return undefined;
    // Neither failure needs a message: the session says when it is offline or over.
    const stop = onInput(activityListener(() => call("account.touch", null).catch(() => {})));
    const reconnect = () => call("account.check", null).catch(() => {});
    addEventListener("online", reconnect);
    return () => {
      stop();
      removeEventListener("online", reconnect);
    };
  }, [account]);
}
