// Workspaces, their form and their drafts, and what the host does around them.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { expect } from "@playwright/test";
import { CLIP, draw } from "../doubles/media/index.ts";
import { PRINCIPAL } from "../e2e/support/school.ts";
import { App, PUPIL } from "./support/app.ts";
import { codeOf, refusalOf } from "./support/bridge.ts";
import { designed } from "./support/canvas.ts";
import { eventually } from "./support/eventually.ts";
import { canvasAtSchool, OpenWorkspace, PRICE, pointsUsed, VIDEO } from "./support/workspace.ts";

const app = new App();
after(() => app[Symbol.asyncDispose]());
const { school, admin, vendor, relay } = await canvasAtSchool(app);
const work = () => app.bridge.call("app.work", null);
const requestsOf = ({ at }: OpenWorkspace) => new RegExp(at.workspaceId);

test("a stale edit is reported, and waits as a suggestion", async () => {
  const workspace = await OpenWorkspace.create(app);
  const { version } = (await workspace.until()).form;
  await workspace.set({ style: "剪纸" });
  const { form, effects } = await workspace.set({ style: "水彩" }, version);
  assert.deepEqual(effects.stale, ["style"]);
  expect(form.fields.style).toMatchObject({
    value: "剪纸",
    suggestion: { value: "水彩", source: "user" },
  });
});

test("a quote says what will be made and no more, and is refused once the form has moved on", async () => {
  const workspace = await OpenWorkspace.create(app, { count: 3 });
  const [quote, used] = [await workspace.quote(), await pointsUsed(app)];
  const { id, formVersion, expiresAt, ...shown } = quote;
  assert.deepEqual(shown, {
    ...{ medium: "image", aspect: "1:1", count: 3, format: "PNG", durationSeconds: null },
    ...{ warnings: [], points: 3 * PRICE.images, validSeconds: 600 },
  });
  await workspace.set({ subject: null });
  assert.equal(await codeOf(workspace.confirm(quote)), "conflict");
  assert.equal(await codeOf(workspace.quote()), "invalidInput");
  assert.equal(await pointsUsed(app), used);
});

test("nothing is ordered for a pupil who lacks the points", async (t) => {
  const workspace = await OpenWorkspace.create(app, VIDEO);
  await admin.changePerson(PUPIL.name, { allowance: Math.ceil(await pointsUsed(app)) + 100 });
  t.after(() => admin.changePerson(PUPIL.name, { allowance: null }));
  assert.equal(await codeOf(workspace.confirm()), "outOfPoints");
  assert.deepEqual([(await workspace.watch()).tasks, await work()], [[], []]);
});

test("an upload keeps its name, and what is no picture or too large is refused in words", async () => {
  const [workspace, photo] = [await OpenWorkspace.create(app, VIDEO), await draw(1, [300, 200])];
  const asset = await workspace.upload(photo, "猫 & 狗 #1？+.png");
  assert.deepEqual([asset.name, await workspace.download(asset.id)], ["猫 & 狗 #1？+.png", photo]);
  await workspace.set({ reference: asset.id });
  assert.equal((await refusalOf(workspace.quote())).message, asset.firstFrameProblem);
  assert.equal(await codeOf(workspace.upload(CLIP)), "invalidInput");
  assert.match((await refusalOf(workspace.upload(Buffer.alloc(21 << 20)))).message, /20 MB/);
});

test("a task holds a work lease until it ends, also while the user is in Code", async () => {
  const workspace = await OpenWorkspace.create(app);
  const release = vendor.media.hold();
  await workspace.confirm();
  app.bridge.unsubscribe(workspace.feed);
  await app.bridge.call("app.setPresence", { module: "code", visible: true });
  await eventually(() => relay.streaming(requestsOf(workspace))).toEqual([]);
  assert.deepEqual(await work(), ["正在生成作品"]);
  release();
  await eventually(work).toEqual([]);
  assert.equal((await workspace.watch()).tasks[0]?.status, "done");
});

test("a video goes into a Code project", async () => {
  const workspace = await OpenWorkspace.create(app, VIDEO);
  const video = await workspace.download((await workspace.generate()).assetIds[0]);
  const project = await app.createProject();
  const file = { projectId: project.id, folder: null, name: "橘猫.mp4" };
  const path = await app.bridge.upload("files.import", file, video);
  assert.deepEqual([path, readFileSync(join(project.path, path))], ["assets/橘猫.mp4", CLIP]);
});

test("deleting needs the full name, and ends the stream, the queued order and the draft", async (t) => {
  const name = "校运会 & 海报";
  const [workspace, used] = [await OpenWorkspace.create(app, VIDEO, name), await pointsUsed(app)];
  const [{ at }, index] = [workspace, vendor.media.jobs.length];
  t.after(vendor.media.hold("queued"));
  await workspace.confirm();
  await vendor.media.job(index);
  await app.bridge.call("canvas.setDraft", { ...at, text: "还没发" });
  assert.equal(
    await codeOf(app.bridge.call("canvas.delete", { ...at, name: "校运会" })),
    "invalidInput",
  );
  assert.equal(
    (await app.bridge.call("canvas.list", null)).some(({ id }) => id === at.workspaceId),
    true,
  );

  await app.bridge.call("canvas.delete", { ...at, name });
  assert.equal((await workspace.feed.ended())?.code, "notFound");
  assert.equal(
    (await app.bridge.call("canvas.list", null)).some(({ id }) => id === at.workspaceId),
    false,
  );
  assert.equal(await app.bridge.call("canvas.draft", at), "");
  await vendor.media.job(index, ({ status }) => status === "cancelled");
  await eventually(async () => [await work(), await pointsUsed(app)]).toEqual([[], used]);
});

// A chat's charge is settled after its run ends, so these follow the tests that count points.
test("the agent streams its reply, fills in the form, and leaves a locked field alone", async () => {
  const workspace = await OpenWorkspace.create(app, { style: "剪纸" });
  await workspace.edit([{ type: "lock", field: "style" }]);
  const [reply, question] = [
    "科技节的海报，明白了。",
    { text: "竖的还是横的？", choices: ["竖", "横"] },
  ];
  const extracted = { purpose: "科技节海报", style: "水彩" };
  vendor.script([
    designed(
      { reply, extracted, suggestions: { light: ["逆光", "轮廓更清楚"] }, question },
      "rest",
    ),
  ]);
  const run = await workspace.say("科技节海报，水彩");
  await workspace.feed.until((event) =>
    event.type === "workspace"
      ? event.workspace.runs[0]?.reply === reply
      : "text" in event && event.text === reply,
  );
  assert.deepEqual(await work(), ["设计师正在回答"]);
  assert.equal(await codeOf(workspace.say("还有")), "conflict");
  vendor.release("rest");

  const effects = { changed: ["purpose"], suggested: ["light"], locked: ["style"] };
  expect(await workspace.answered(run)).toMatchObject({ status: "done", reply, question, effects });
  expect((await workspace.until()).form.fields).toMatchObject({
    purpose: { value: "科技节海报", source: "chat" },
    style: { value: "剪纸", decision: "locked" },
    light: { value: null, suggestion: { value: "逆光" } },
  });
  await eventually(work).toEqual([]);
});

test("an answer that is stopped changes nothing", async () => {
  const workspace = await OpenWorkspace.create(app);
  const [{ form }, asked] = [await workspace.until(), await vendor.sent(() => true)];
  vendor.script([designed({ reply: "好的。", extracted: { style: "水彩" } }, "never")]);
  const run = await workspace.say("用水彩");
  await vendor.sent(() => true, asked.length + 1);
  await app.bridge.call("canvas.stopRun", { ...workspace.at, runId: run.id });
  assert.equal((await workspace.answered(run)).status, "cancelled");
  assert.deepEqual((await workspace.until()).form, form);
  await eventually(work).toEqual([]);
});

test("logging out closes the stream and deletes nothing, and the task goes on", async () => {
  const workspace = await OpenWorkspace.create(app);
  const release = vendor.media.hold();
  const task = await workspace.confirm();
  await eventually(() => relay.streaming(requestsOf(workspace))).toHaveLength(1);
  await app.bridge.call("account.logout", null);
  assert.equal((await workspace.feed.ended())?.code, "signedOut");
  await eventually(async () => [relay.streaming(/canvas/), await work()]).toEqual([[], []]);
  assert.deepEqual(
    relay.seen(requestsOf(workspace)).filter((line) => line.startsWith("DELETE")),
    [],
  );
  assert.equal(await codeOf(app.bridge.call("canvas.list", null)), "signedOut");

  release();
  await app.signIn(PUPIL, relay.address);
  await workspace.watch();
  assert.equal((await workspace.task(task)).status, "done");
});

test("a draft survives a kill, and the next user sees neither it nor the workspace", async () => {
  const workspace = await OpenWorkspace.create(app);
  const [{ at }, text] = [workspace, "第一行\n第二行\u2028🐱"];
  const photo = await workspace.upload(await draw(2, [64, 64]));
  await app.bridge.call("canvas.setDraft", { ...at, text });
  await app.reboot("SIGKILL");

  await app.signIn(PRINCIPAL, relay.address);
  assert.deepEqual(
    [await app.bridge.call("canvas.draft", at), await app.bridge.call("canvas.list", null)],
    ["", []],
  );
  assert.equal(await codeOf(workspace.watch()), "notFound");
  assert.equal(await codeOf(workspace.download(photo.id)), "notFound");
  await app.bridge.call("canvas.setDraft", { ...at, text: "别人的" });

  await app.signIn(PUPIL, relay.address);
  assert.equal(await app.bridge.call("canvas.draft", at), text);
});

test("a module that is closed ends its stream and refuses, and has lost nothing when it opens", async () => {
  const workspace = await OpenWorkspace.create(app);
  const [before, { bridge }] = [await workspace.until(), app];
  await school.user(["set", PUPIL.name, "--close", "canvas"]);
  // The server refuses before the host has heard.
  assert.equal(await codeOf(workspace.quote()), "forbidden");
  await bridge.call("account.check", null);
  assert.equal((await workspace.feed.ended())?.code, "forbidden");
  assert.equal(await codeOf(workspace.watch()), "forbidden");
  assert.equal(await codeOf(bridge.call("canvas.draft", workspace.at)), "forbidden");
  assert.equal(await codeOf(bridge.call("museum.exhibit", { id: randomUUID() })), "forbidden");

  await school.user(["set", PUPIL.name, "--inherit", "canvas"]);
  await bridge.call("account.check", null);
  assert.deepEqual(await workspace.watch(), before);
});
