import { act, renderHook } from "@testing-library/react";
import { expect, onTestFinished, test, vi } from "vitest";
import { useCountdown } from "./useCountdown";

test("it counts whole seconds, catches up after a sleep, and then stops", () => {
  vi.useFakeTimers({ now: 0 });
  onTestFinished(() => void vi.useRealTimers());
  const { result } = renderHook(() => useCountdown(60_000));
  const seen = [result.current];
  for (const slept of [0, 30_000, 90_000]) {
    vi.setSystemTime(Date.now() + slept);
    act(() => void vi.advanceTimersByTime(1000));
    seen.push(result.current);
  }
  expect([seen, vi.getTimerCount()]).toEqual([[60, 59, 28, 0], 0]);
});
