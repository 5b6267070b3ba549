import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { giveWayToTyping } from "./giveWay";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** Each step takes 100 ms: `k` is a key, a digit is an update, and `.` is nothing. Gives what was shown in each. */
function check(steps: string, expected: string): void {
  const gate = giveWayToTyping();
  let shown = "";
  for (const step of steps) {
    if (step === "k") document.body.dispatchEvent(new Event("input"));
    else if (step === "x") gate.close();
    else if (step !== ".")
      gate.pass(() => {
        shown += step;
      });
    vi.advanceTimersByTime(100);
    shown += "|";
  }
  gate.close();
  expect(shown).toBe(expected);
}

test("updates show at once when nobody types", () => {
  check("12", "1|2|");
  check("k..1", "|||1|");
});

test("they wait for a pause in the typing, and keep their order", () => check("k12.3", "||12||3|"));

test("or else for half a second, and then follow a key", () => check("k1k2k3k4k", "||||||123|||"));

test("nothing shows after closing", () => check("k1x..", "|||||"));
