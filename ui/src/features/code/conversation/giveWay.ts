// Drawing streamed text takes a slow computer longer than a frame, and a key that comes meanwhile has to wait.

import { afterPaint } from "../../../design";

/** A key this recent is taken to have another coming. */
const TYPING_MS = 300;
/** How long streamed text waits while the keys go on. */
const LONGEST_HOLD_MS = 500;

type Gate = {
  /** Runs `show` now, or else with whatever else is held. */
  pass: (show: () => void) => void;
  flush: () => void;
  close: () => void;
};

/** While someone types, holds updates until they pause, or else until just after a key is shown. */
export function giveWayToTyping(): Gate {
  let held: (() => void)[] = [];
  let heldSince = 0;
  let pause: ReturnType<typeof setTimeout> | undefined;

  function flush(): void {
    // One at a time, since showing one may close the gate.
    while (held.length > 0) held.shift()?.();
  }

  function onInput(): void {
    clearTimeout(pause);
    pause = setTimeout(() => {
      pause = undefined;
      flush();
    }, TYPING_MS);
    if (held.length > 0 && performance.now() - heldSince >= LONGEST_HOLD_MS) afterPaint(flush);
  }

  addEventListener("input", onInput, true);
  return {
    pass(show) {
      if (held.push(show) === 1) heldSince = performance.now();
      if (pause === undefined) flush();
    },
    flush,
    close() {
      removeEventListener("input", onInput, true);
      clearTimeout(pause);
      held = [];
    },
  };
}
