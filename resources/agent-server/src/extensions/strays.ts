// An exception in a callback reaches no `await`, so a tool that waits for that callback would
// never end.

import { AsyncLocalStorage } from "node:async_hooks";

const failures = new AsyncLocalStorage<(error: unknown) => void>();

process.on("uncaughtException", (error) => failures.getStore()?.(error));

/** Also rejects when something that `work` has started throws with nobody to catch it. */
export function failingOnStrays<T>(work: () => Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => failures.run(reject, work).then(resolve, reject));
}
