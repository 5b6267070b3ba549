import { fireEvent } from "@testing-library/react";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { watchStalls } from "./stalls";

let now = 0;
let stalls: number[] = [];
let stop = () => {};

beforeEach(() => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  vi.spyOn(performance, "now").mockImplementation(() => now);
  stalls = [];
  stop = watchStalls((ms) => stalls.push(ms));
});

afterEach(() => {
  stop();
  vi.useRealTimers();
});

/** Runs the probe's next timer, `late` milliseconds after it was due. */
function tick(late = 0): void {
  now += 25 + late;
  vi.advanceTimersByTime(25);
}

test("a late timer after input is a stall, unless it is short or as long as a sleep", () => {
  fireEvent.keyDown(document.body);
  for (const late of [0, 99, 100, 400, 3_600_000]) tick(late);
  expect(stalls).toEqual([100, 400]);
});

test("an idle page runs no timer, until it changes", async () => {
  expect(vi.getTimerCount()).toBe(0);
  document.body.append("字");
  await Promise.resolve();
  expect(vi.getTimerCount()).toBe(1);
  for (let count = 0; count < 40; count++) tick();
  expect([vi.getTimerCount(), stalls]).toEqual([0, []]);
});

test("nor does a hidden one", () => {
  fireEvent.keyDown(document.body);
  vi.spyOn(document, "visibilityState", "get").mockReturnValue("hidden");
  fireEvent(document, new Event("visibilitychange"));
  fireEvent.keyDown(document.body);
  expect(vi.getTimerCount()).toBe(0);
});
