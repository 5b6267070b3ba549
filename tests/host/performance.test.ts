// What the settings pages are told about the running program.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { expect } from "@playwright/test";
import { unzip } from "../e2e/support/zip.ts";
import { sharedApp } from "./support/app.ts";
import { codeOf } from "./support/bridge.ts";
import { contentsOf, putFiles } from "./support/files.ts";
import { bash, say, use } from "./support/replies.ts";

const app = await sharedApp();
const { bridge, computer } = app;
const work = () => bridge.call("app.work", null);

test("a run shows as work, with its processes, and nothing is left once Code is", async () => {
  const chat = await app.chat({ permission: "full" });
  const feed = bridge.subscribe("app.performance", null);
  const id = await chat.begin("等一下", use(bash("sleep 600; true")));
  const busy = await feed.until(({ processes }) => processes.some(({ name }) => name === "sleep"));
  for (const pid of [app.host.child.pid, app.theOnlyServer().pid]) {
    const memory = busy.processes.find((process) => process.pid === pid)?.memory ?? 0;
    assert.ok(memory > 2 ** 20 && memory < 2 ** 32, `${pid} has ${memory} bytes`);
  }
  assert.ok(busy.leases.some(({ module, kind }) => module === "code" && kind === "work"));
  for (const label of [...busy.leases.map(({ reason }) => reason), ...(await work())]) {
    assert.match(label, /\p{Script=Han}/u);
  }
  assert.notDeepEqual(await work(), []);

  await chat.abort();
  await chat.linesAfter(id);
  await bridge.call("app.setPresence", { module: null, visible: true });
  await feed.until(({ leases }) => leases.every(({ kind }) => kind === "service"));
  await expect.poll(work, { timeout: 60_000 }).toEqual([]);
  const ended = busy.processes.filter(({ name }) => name === "sleep").map(({ pid }) => pid);
  await feed.until(({ processes }) => processes.every(({ pid }) => !ended.includes(pid)));
});

test("stalls add up", async () => {
  for (const ms of [120, 900, 180]) await bridge.call("app.reportStall", { ms });
  const { stalls, rendering } = await bridge.read("app.performance", null);
  assert.deepEqual(stalls, { count: 3, totalMs: 1200, worstMs: 900 });
  assert.deepEqual(rendering, { mode: "browser", reason: null, saved: null });
});

test("diagnostics hold the logs and the version, and nothing that was said", async () => {
  const chat = await app.chat();
  await chat.turn("我的小秘密", say("替你保密"));
  const files = contentsOf(unzip(computer, await bridge.download("app.diagnostics", null)));
  const text = Object.values(files).join("\n");
  assert.ok(Object.keys(files).some((name) => name.startsWith("logs/")));
  assert.match(text, /2\.0\.0/);
  assert.doesNotMatch(text, /小秘密|替你保密/);
});

test("clearing the cache frees what it held, and the agent still answers", async () => {
  putFiles(computer.dataDir, { "cache/旧的/big.bin": Buffer.alloc(2 ** 20) });
  const before = await bridge.call("storage.usage", null);
  assert.equal(before.folder, computer.dataDir);
  assert.ok(before.cache >= 2 ** 20 && before.accounts > 0 && before.server > 0);
  await expect.poll(work, { timeout: 60_000 }).toEqual([]);
  await bridge.call("storage.clearCache", null);
  assert.equal(existsSync(join(computer.dataDir, "cache/旧的")), false);
  assert.deepEqual(await (await app.chat()).turn("你好", say("在")), ["text: 在"]);
});

test("a browser has no window to hide", async () => {
  assert.equal(await codeOf(bridge.call("app.hide", null)), "unavailable");
});
