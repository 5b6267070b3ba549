import { useEffect } from "react";
import { call } from "../host";
import { onInput } from "./activity";

const STALL_MS = 100;
const TICK_MS = 25;
/** How long the probe goes on after the last sign of life. */
const AWAKE_MS = 1000;
/** A longer gap is taken for the computer sleeping. */
const SLEEP_MS = 15_000;

type Report = (ms: number) => void;

function watchLongTasks(report: Report): () => void {
  const observer = new PerformanceObserver((tasks) => {
    for (const { duration } of tasks.getEntries()) if (duration >= STALL_MS) report(duration);
  });
  observer.observe({ type: "longtask" });
  return () => observer.disconnect();
}

/**
 * WebKit reports no long tasks, so this measures how late a timer runs. It does so only just after
 * input or a change to the page, and never while hidden, when timers are late on purpose.
 */
function probe(report: Report): () => void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let until = 0;
  const changes = new MutationObserver(wake);

  function schedule(): void {
    const due = performance.now() + TICK_MS;
    timer = setTimeout(() => {
      const late = performance.now() - due;
      if (late >= STALL_MS && late < SLEEP_MS) report(late);
      if (performance.now() < until) schedule();
      else rest();
    }, TICK_MS);
  }

  function wake(): void {
    if (document.visibilityState !== "visible") return;
    until = performance.now() + AWAKE_MS;
    if (timer !== undefined) return;
    // One change is enough to wake, and recording those of a streamed answer would cost.
    changes.disconnect();
    schedule();
  }

  function rest(): void {
    clearTimeout(timer);
    timer = undefined;
    changes.disconnect();
    if (document.visibilityState !== "visible") return;
    changes.observe(document.body, { subtree: true, childList: true, characterData: true });
  }

  rest();
  const stopListening = onInput(wake);
  document.addEventListener("visibilitychange", rest);
  return () => {
    stopListening();
    document.removeEventListener("visibilitychange", rest);
    clearTimeout(timer);
    changes.disconnect();
  };
}

/** Reports each time that the page was blocked long enough to notice. */
export function watchStalls(report: Report): () => void {
  const native = globalThis.PerformanceObserver?.supportedEntryTypes.includes("longtask");
  return native ? watchLongTasks(report) : probe(report);
}

export function useStallReports(): void {
  useEffect(
    () => watchStalls((ms) => call("app.reportStall", { ms: Math.round(ms) }).catch(() => {})),
    [],
  );
}
