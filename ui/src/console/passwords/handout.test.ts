import { beforeEach, expect, test } from "vitest";
import type { FirstPassword } from "../contract";
import { changeHandout, handOut, useHandouts } from "./handout";

const names = Array.from({ length: 45 }, (_, index) => `s${index}`);

function accountsOf(batch: string[]): FirstPassword[] {
  return batch.map((username) => ({ username, name: "", department: "", password: "secret" }));
}

function leavingAsks(): boolean {
  return !dispatchEvent(new Event("beforeunload", { cancelable: true }));
}

beforeEach(() => changeHandout("me", null));

test("passwords come in batches, and leaving the page asks until they are exported", async () => {
  const seen: unknown[] = [];
  await handOut("me", "导入名单", names, async (batch) => {
    seen.push([useHandouts.getState().me?.done, batch.length, leavingAsks()]);
    return accountsOf(batch);
  });
  expect(seen).toEqual([
    [0, 20, true],
    [20, 20, true],
    [40, 5, true],
  ]);
  expect(useHandouts.getState().me).toMatchObject({ accounts: accountsOf(names), state: "ended" });
  expect(leavingAsks()).toBe(true);
  changeHandout("me", { kept: true });
  expect(leavingAsks()).toBe(false);
});

test("a failure keeps the passwords made before it", async () => {
  const error = { code: "unreachable", message: "连不上。", detail: null };
  await handOut("me", "导入名单", names, async (batch) => {
    if (batch[0] !== "s0") throw error;
    return accountsOf(batch);
  });
  const accounts = accountsOf(names.slice(0, 20));
  expect(useHandouts.getState().me).toMatchObject({ accounts, done: 20, error, state: "ended" });
});

test("stopping waits for the batch under way, whose passwords are already made", async () => {
  await handOut("me", "重置密码", names, async (batch) => {
    changeHandout("me", { state: "stopping" });
    return accountsOf(batch);
  });
  const accounts = accountsOf(names.slice(0, 20));
  expect(useHandouts.getState().me).toMatchObject({ accounts, error: null, state: "ended" });
});
