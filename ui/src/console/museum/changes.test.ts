import { expect, test } from "vitest";
import type { ExhibitRecord } from "../contract";
import { apply, type Change, each } from "./changes";
import { draft } from "./test-records";

const failure = (code: string) => ({ code, message: "不行。", detail: null });

/** The requests that a change makes, and the revisions that it reports on the way. */
async function trace(change: Partial<Change>, refused?: string): Promise<string[]> {
  const events: string[] = [];
  let record = change.base ?? draft({ revision: 0 });
  const answer = async (request: string) => {
    events.push(request);
    if (request === refused) throw failure("invalidInput");
    record = { ...record, status: "draft", revision: record.revision + 1 };
    return record;
  };
  await apply(
    {
      save: (_, revision) => answer(`save ${revision}`),
      setPicture: () => answer("picture"),
      removePicture: () => answer("no picture"),
      review: ({ revision }) => answer(`publish ${revision}`),
    },
    { id: "cat", base: null, fields: draft(), publish: false, ...change },
    ({ revision }) => events.push(`at ${revision}`),
  ).catch(() => events.push("failed"));
  return events;
}

test("a new exhibit is published at the revision that has its picture", async () => {
  expect(await trace({ picture: new Blob(), publish: true })).toEqual([
    "save 0",
    "at 1",
    "picture",
    "at 2",
    "publish 2",
    "at 3",
  ]);
});

test("saving what has not changed leaves it published", async () => {
  const base = draft({ status: "published" });
  expect(await trace({ base })).toEqual([]);
  expect(await trace({ base, publish: true })).toEqual([]);
  expect(await trace({ base, fields: draft({ medium: "video" }) })).toEqual(["save 1", "at 2"]);
});

test("a picture is removed only if there is one", async () => {
  expect(await trace({ base: draft({ hasPicture: true }), picture: null })).toContain("no picture");
  expect(await trace({ base: draft(), picture: null })).not.toContain("no picture");
});

test("a refused picture publishes nothing, and leaves the revision to go on from", async () => {
  expect(await trace({ picture: new Blob(), publish: true }, "picture")).toEqual([
    "save 0",
    "at 1",
    "picture",
    "failed",
  ]);
});

/** Each id is what happens to it: nothing, stopping, or a failure's code. */
async function check(ids: string[], done: number, failed: string[]): Promise<void> {
  const stop = new AbortController();
  const act = async ({ id }: ExhibitRecord) => {
    if (id === "stop") stop.abort();
    else if (id !== "ok") throw failure(id);
  };
  const records = ids.map((id) => draft({ id }));
  const outcome = await each(records, act, stop.signal, () => {});
  expect([outcome.done, outcome.failures.map(({ error }) => error.code)]).toEqual([done, failed]);
}

test("a batch goes on after a refusal, and ends when stopped or cut off", async () => {
  await check(["ok", "conflict", "invalidInput", "ok"], 2, ["conflict", "invalidInput"]);
  await check(["ok", "unreachable", "ok"], 1, ["unreachable"]);
  await check(["throttled", "ok"], 0, ["throttled"]);
  await check(["ok", "stop", "ok"], 2, []);
});
