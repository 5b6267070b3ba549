import { expect, test } from "vitest";
import { deferred } from "../../test-host";
import { limit } from "./limit";

test("jobs take turns, and neither a failed nor an abandoned one keeps its place", async () => {
  const inTurn = limit(2);
  const started: string[] = [];
  const gate = deferred();
  const abandoned = new AbortController();
  const run = (name: string, { signal } = new AbortController()) =>
    inTurn(async () => {
      started.push(name);
      await gate.promise;
      if (name === "fails") throw new Error(name);
    }, signal);

  const all = Promise.allSettled([run("fails"), run("a"), run("left", abandoned), run("b")]);
  expect(started).toEqual(["fails", "a"]);
  abandoned.abort();
  gate.resolve();
  const outcomes = (await all).map(({ status }) => status);
  expect(outcomes).toEqual(["rejected", "fulfilled", "rejected", "fulfilled"]);

  const later = [run("c"), run("d"), run("e")];
  expect(started).toEqual(["fails", "a", "b", "c", "d"]);
  await Promise.all(later);
});
