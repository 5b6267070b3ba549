import { expect, test, vi } from "vitest";
import { activityListener } from "./activity";

/** Input at each of `seconds` is reported at `expected`. */
function check(seconds: number[], expected: number[], isTrusted = true): void {
  const now = vi.spyOn(Date, "now");
  const reported: number[] = [];
  const listener = activityListener(() => reported.push(Date.now() / 1000));
  for (const second of seconds) {
    now.mockReturnValue(second * 1000);
    listener({ isTrusted });
  }
  expect(reported).toEqual(expected);
}

test("steady input is reported once a minute", () => check([0, 1, 59, 60, 119, 500], [0, 60, 500]));
test("a script's events are no activity", () => check([0, 100], [], false));
test("a clock that is set back silences nothing", () => check([9000, 10, 20], [9000, 10]));
