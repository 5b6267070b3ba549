import { subscribe } from "../../host";

/** An answer that has only just ended is on its way, and gets this long to arrive. */
const GRACE_MS = 3000;

/** How many conversations' questions and answers the server does not have yet. */
export function countUnsent(): Promise<number> {
  return new Promise((resolve) => {
    let waiting = 0;
    const timer = setTimeout(settle, GRACE_MS);
    const unsubscribe = subscribe(
      "sync.watch",
      null,
      ({ entries, problem }) => {
        waiting = entries.filter(({ state }) => state === "waiting").length;
        if (waiting === 0 || problem) queueMicrotask(settle);
      },
      () => queueMicrotask(settle),
    );
    function settle(): void {
      clearTimeout(timer);
      unsubscribe();
      resolve(waiting);
    }
  });
}
