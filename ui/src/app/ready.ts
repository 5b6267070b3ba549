import { useEffect } from "react";
import { useSession } from "../features/account";
import { call } from "../host";

/** A window that is hidden or covered gets no frames, and must start all the same. */
const NO_FRAME_MS = 1000;

function afterPaint(action: () => void): () => void {
  let timer = setTimeout(run, document.visibilityState === "visible" ? NO_FRAME_MS : 0);
  // A frame's callback runs before it is painted, and a timer set there runs after.
  const frame = requestAnimationFrame(() => {
    clearTimeout(timer);
    timer = setTimeout(run);
  });
  function cancel(): void {
    clearTimeout(timer);
    cancelAnimationFrame(frame);
  }
  function run(): void {
    cancel();
    action();
  }
  return cancel;
}

/** Tells the host that the first frame is up. Only then does it restore the login and start to sync. */
export function useReady(): void {
  const connected = useSession().error === null;
  useEffect(() => {
    if (!connected) return undefined;
    // A host that cannot be reached ends the session's stream too, whose retry comes back here.
    return afterPaint(() => call("app.ready", null).catch(() => {}));
  }, [connected]);
}
