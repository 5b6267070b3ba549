// A release job that is stopped leaves no process, lease, folder or version.

import assert from "node:assert/strict";
import { existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { expectEnded } from "../e2e/support/computer.ts";
import { isDevBrowser, type ProcessInfo, stillRunning } from "../e2e/support/processes.ts";
import { sharedApp } from "./support/app.ts";
import { codeOf, refusalOf } from "./support/bridge.ts";
import { eventually } from "./support/eventually.ts";
import { OFFLINE, pageWith, Release } from "./support/publish.ts";

const TMPDIR = mkdtempSync(join(tmpdir(), "makelore-"));
const app = await sharedApp({ ...OFFLINE, TMPDIR, NODE_DISABLE_COMPILE_CACHE: "1" });
after(() => rmSync(TMPDIR, { recursive: true }));
const scratch = join(app.computer.dataDir, "releases");
const work = () => app.bridge.call("app.work", null);
const isSleeper = ({ args }: ProcessInfo) => args[0] === "sleep";
const isRenderer = ({ args }: ProcessInfo) => args.join().includes("--type=renderer");
const ofTheJob = () => app.processes(({ args }) => !args.includes("watchdog"));

const ENDLESS_BUILD = {
  "vite.config.js": `import { spawn } from "node:child_process";
    const sleeper = spawn("sleep", ["600"], { detached: true });
    await new Promise((resolve) => sleeper.on("exit", resolve));`,
};

async function jobLeases(): Promise<string[]> {
  const { leases } = await app.bridge.read("app.performance", null);
  return leases.map(({ reason }) => reason).filter((reason) => /发布|构建|浏览器/.test(reason));
}

async function checkNothingLeft(): Promise<void> {
  assert.deepEqual([await work(), await app.bridge.call("publish.works", null)], [[], []]);
  await eventually(jobLeases).toEqual([]);
}

async function checkCancel({ at }: Release): Promise<void> {
  const running = ofTheJob();
  assert.equal(readdirSync(scratch).length, 1);
  assert.notDeepEqual(await jobLeases(), []);
  await app.bridge.call("publish.cancel", at);
  assert.deepEqual([stillRunning(running), ofTheJob(), readdirSync(scratch)], [[], [], []]);
  const job = await app.bridge.call("publish.status", at);
  assert.deepEqual([job?.status, job?.error, job?.repair], ["cancelled", null, null]);
  await checkNothingLeft();
  assert.deepEqual(readdirSync(TMPDIR), []);
}

test("a build is work in a process of its own, one at a time, until it is cancelled", async () => {
  const release = await Release.create(app, ENDLESS_BUILD);
  const awaited = refusalOf(release.start("publish.submit"));
  await app.untilRunning(isSleeper, 1);
  await app.bridge.call("app.setPresence", { module: null, visible: false });
  await app.bridge.call("publish.dismiss", release.at);
  assert.deepEqual(
    [await codeOf(release.start()), await codeOf(app.bridge.call("publish.export", release.at))],
    ["conflict", "conflict"],
  );
  await release.until(({ job }) => job?.status === "running" && job.stage === "build");
  assert.equal(app.processes(({ args }) => args.includes("release-worker")).length, 1);
  assert.deepEqual(await work(), ["正在构建和提交作品"]);
  await checkCancel(release);
  assert.equal((await awaited).code, "cancelled");
});

test("a preflight of a page that hangs is cancelled, and so is the wait after one", async () => {
  const release = await Release.create(app, pageWith("你好", "for (;;);"));
  await release.reached(await release.start(), ({ stage }) => stage === "preflight");
  await app.untilRunning(isDevBrowser, 2);
  await eventually(() => app.processes(isRenderer).length).toBeGreaterThan(1);
  await checkCancel(release);

  release.put(pageWith("你好", "throw new Error()"));
  assert.equal((await release.run()).status, "waiting");
  // Waiting for a person keeps neither the computer awake nor a browser running.
  assert.deepEqual(await work(), []);
  await eventually(ofTheJob).toEqual([]);
  await checkCancel(release);
});

test("a killed host takes the build with it, and the next start removes its folder", async () => {
  const release = await Release.create(app, ENDLESS_BUILD);
  await release.start();
  await app.untilRunning(isSleeper, 1);
  const running = app.host.descendants();
  await app.host.stop("SIGKILL");
  await expectEnded(running);
  await app.open(OFFLINE);
  assert.deepEqual([existsSync(scratch), (await release.until()).job], [false, null]);
  await checkNothingLeft();
});
