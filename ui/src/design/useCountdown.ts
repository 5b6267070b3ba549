import { useEffect, useReducer } from "react";

/** Whole seconds left until `deadline`. It reads the clock, since a hidden window's timers lag. */
export function useCountdown(deadline: number | undefined): number {
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  const left = Math.max(0, (deadline ?? 0) - Date.now());
  useEffect(() => {
    if (left === 0) return undefined;
    const timer = setTimeout(redraw, left % 1000 || 1000);
    return () => clearTimeout(timer);
  });
  return Math.ceil(left / 1000);
}
