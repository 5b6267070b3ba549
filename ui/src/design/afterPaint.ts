/** A window that is hidden or covered gets no frames, and must start all the same. */
const NO_FRAME_MS = 1000;

/** Runs `action` once the next frame is up, unless the result is called first. */
export function afterPaint(action: () => void): () => void {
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
