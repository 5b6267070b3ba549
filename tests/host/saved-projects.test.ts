// 保存到学校, from one lab computer to another.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { expect } from "@playwright/test";
import { filesIn } from "../e2e/support/computer.ts";
import { lastSent } from "../e2e/support/fixtures.ts";
import { unzip } from "../e2e/support/zip.ts";
import { App, PUPIL } from "./support/app.ts";
import { codeOf, refusalOf, type Streams } from "./support/bridge.ts";
import { Chat } from "./support/chat.ts";
import { contentsOf, type Files, png, putFiles, SKETCH } from "./support/files.ts";
import { say, use, write } from "./support/replies.ts";
import { gatewayChat, joinSchool } from "./support/services.ts";

const [here, there] = [new App(), new App({ user: "机房 02" })];
after(() => Promise.all([here, there].map((app) => app[Symbol.asyncDispose]())));
const [{ school, vendor }] = await Promise.all([joinSchool(here), there.serve()]);
await school.restart({ limits: { project_quota_mb: 1 } });
await there.signIn(PUPIL, school.address);

type IfNewer = Streams["school.save"]["params"]["ifNewer"];
type Project = { id: string; path: string };

function save({ bridge }: App, { id }: Project, ifNewer: IfNewer = "ask") {
  return bridge.subscribe("school.save", { projectId: id, ifNewer }).last();
}

async function locker({ bridge }: App) {
  return (await bridge.call("school.locker", null)).projects;
}

async function entryOf(app: App, name: string) {
  const entry = (await locker(app)).find(({ saved }) => saved.name === name);
  return entry ?? assert.fail(`the school has no ${name}`);
}

async function restore(app: App, name: string): Promise<Project> {
  const { saved } = await entryOf(app, name);
  await app.bridge.subscribe("school.restore", { savedId: saved.id }).last();
  const { projectId } = await entryOf(app, name);
  const projects = await app.bridge.read("projects.list", null);
  return projects.find(({ id }) => id === projectId) ?? assert.fail("it is not listed");
}

async function isUnsaved({ bridge }: App, { id }: Project): Promise<boolean> {
  return (await bridge.call("school.unsaved", null)).some(({ projectId }) => projectId === id);
}

async function create(app: App, name: string, files: Files): Promise<Project> {
  const path = app.folder(name);
  putFiles(path, files);
  return app.bridge.call("projects.open", { path });
}

function pageOf({ path }: Project): string {
  return readFileSync(join(path, "index.html"), "utf8");
}

/** Saved here, restored there, and then changed on both. The school has the other computer's. */
async function diverged(name: string): Promise<Project> {
  const mine = await create(here, name, { "index.html": "起点" });
  await save(here, mine);
  const theirs = await restore(there, name);
  putFiles(theirs.path, { "index.html": "那边改的" });
  await save(there, theirs);
  assert.equal((await entryOf(here, name)).state, "newerAtSchool");
  putFiles(mine.path, { "index.html": "这边改的" });
  assert.equal((await entryOf(here, name)).state, "bothChanged");
  return mine;
}

test("a project goes on at another computer, with its conversation and no node_modules", async () => {
  const chat = await gatewayChat(here, vendor);
  const [project, name] = [{ id: chat.at.projectId, path: chat.folder }, "我的 项目(1)"];
  putFiles(chat.folder, { "灯/灯.ino": SKETCH, "灯/node_modules/a/index.js": "1" });
  vendor.script([use(write("index.html", "<p>蛇</p>")), say("好了")]);
  const attachments = [await chat.upload("草图.png", png())];
  await chat.linesAfter(await chat.send("做网页", { attachments }));
  assert.equal(await isUnsaved(here, project), true);
  // The turn's last writes may land after a save has listed the files.
  const isLeftUnsaved = () => save(here, project).then(() => isUnsaved(here, project));
  await expect.poll(isLeftUnsaved, { timeout: 60_000 }).toBe(false);
  assert.equal((await entryOf(there, name)).state, "absent");

  const restored = await restore(there, name);
  assert.deepEqual(contentsOf(join(restored.path, "灯"), "hex"), {
    "灯.ino": SKETCH.toString("hex"),
  });
  const at = { ...chat.at, projectId: restored.id };
  const moved = new Chat(there, { ...chat, at, folder: restored.path });
  assert.deepEqual(await moved.lines(), await chat.lines());
  assert.equal(await isUnsaved(there, restored), false);
  assert.deepEqual(await moved.turn("还记得吗", say("记得")), ["text: 记得"]);
  assert.match((await lastSent(vendor))[0] ?? "", /^user: 做网页/);
  assert.match(JSON.stringify((await vendor.requests()).at(-1)), /data:image\/png/);
  assert.equal((await entryOf(there, name)).state, "changedHere");
});

test("a save does not replace one from elsewhere, unless told to", async () => {
  const mine = await diverged("冲突");
  const { saved } = await entryOf(here, "冲突");
  assert.equal(await codeOf(save(here, mine)), "conflict");
  assert.deepEqual((await entryOf(here, "冲突")).saved, saved);
  await save(here, mine, "overwrite");
  assert.equal(pageOf(await restore(there, "冲突")), "这边改的");
});

test("a copy keeps both, and is where later saves go", async () => {
  const mine = await diverged("两份");
  await save(here, mine, "copy");
  putFiles(mine.path, { "index.html": "这边又改了" });
  await save(here, mine);
  assert.deepEqual(
    [pageOf(await restore(here, "两份")), pageOf(await restore(there, "两份（副本 1）"))],
    ["那边改的", "这边又改了"],
  );
});

test("a restore leaves newer work as it is, and in the list", async () => {
  const mine = await here.createProject();
  putFiles(mine.path, { "index.html": "旧" });
  await save(here, mine);
  putFiles(mine.path, { "index.html": "更新的" });
  const before = contentsOf(mine.path);
  const restored = await restore(here, mine.name);
  assert.deepEqual([restored.path, pageOf(restored)], [`${mine.path}（恢复 1）`, "旧"]);
  assert.deepEqual(contentsOf(mine.path), before);
  assert.deepEqual([await isUnsaved(here, mine), await isUnsaved(here, restored)], [true, false]);
});

for (const name of ["两个  空格", "全角（Ａ）\u3000a&b=#1%", " 前面有空格"]) {
  test(`“${name}” can be saved twice`, async () => {
    const project = await create(here, name, { "index.html": "一" });
    await save(here, project);
    putFiles(project.path, { "index.html": "一二" });
    await save(here, project);
    const own = (await locker(here)).filter(({ projectId }) => projectId === project.id);
    assert.deepEqual(
      own.map(({ state }) => state),
      ["same"],
    );
  });
}

test("what exceeds the quota is refused, until something is deleted", async () => {
  const big = (name: string) => create(here, name, { "视频.bin": randomBytes(600 << 10) });
  const [first, second] = [await big("大一"), await big("大二")];
  await save(here, first);
  const { code, message } = await refusalOf(save(here, second));
  assert.equal(code, "overQuota");
  assert.match(message, /只剩 0\.4 MB.*请删除/);
  // What a save replaces does not count against it.
  await save(here, first);
  await here.bridge.call("school.delete", { savedId: (await entryOf(here, "大一")).saved.id });
  await save(here, second);
  assert.deepEqual([await isUnsaved(here, first), await isUnsaved(here, second)], [true, false]);
});

test("a cancelled save leaves the earlier one, and the next is no conflict", async () => {
  const project = await create(here, "取消", { "index.html": "一" });
  await save(here, project);
  const { saved } = await entryOf(here, "取消");
  // A hole takes no room, but minutes to pack.
  const video = join(project.path, "录像.bin");
  writeFileSync(video, "");
  truncateSync(video, 2 ** 36);
  const feed = here.bridge.subscribe("school.save", { projectId: project.id, ifNewer: "ask" });
  await feed.until((event) => event.type === "progress" && event.total > 0);
  const work = () => here.bridge.call("app.work", null);
  assert.notDeepEqual(await work(), []);
  here.bridge.unsubscribe(feed);
  await expect.poll(work, { timeout: 60_000 }).toEqual([]);
  assert.deepEqual((await entryOf(here, "取消")).saved, saved);
  rmSync(video);
  assert.equal((await save(here, project))?.type, "done");
});

test("a damaged download is refused, and leaves no folder", async () => {
  await save(here, await create(here, "损坏", { "index.html": "一" }));
  const stored = [...filesIn(join(school.dataDir, "files"))];
  const [path, bytes] = stored.find(([, bytes]) => bytes.includes("损坏/")) ?? assert.fail();
  writeFileSync(path, bytes.fill(0xff, 100, 110));
  assert.equal(await codeOf(restore(there, "损坏")), "damaged");
  const made = readdirSync(there.computer.home, { recursive: true, encoding: "utf8" });
  assert.deepEqual(
    made.filter((name) => name.includes("损坏")),
    [],
  );
});

test("their teacher downloads a ZIP that any program opens", async () => {
  await save(here, await create(here, "作业", { "网页/首页.html": "<p>交</p>" }));
  const teacher = { name: "李老师", password: PUPIL.password, role: "teacher" } as const;
  await school.user(
    ["add", teacher.name, "--role", "teacher", "--teaches", "七年级1班"],
    teacher.password,
  );
  const { saved } = await entryOf(here, "作业");
  const reply = await (await school.signIn(teacher)).fetch(
    "GET",
    `/api/saved-projects/${saved.id}`,
  );
  const folder = unzip(school.computer, await reply.bytes());
  assert.deepEqual(contentsOf(folder), { "作业/网页/首页.html": "<p>交</p>" });
});

test("with the server down a project is still known to be unsaved, and is saved later", async () => {
  const project = await create(here, "断网", { "index.html": "一" });
  await school.stop();
  assert.equal(await codeOf(save(here, project)), "unreachable");
  assert.equal(await isUnsaved(here, project), true);
  await school.restart();
  await save(here, project);
  assert.equal(await isUnsaved(here, project), false);
});

test("on one's own computer nothing counts as unsaved", async () => {
  await using app = new App();
  await app.open();
  assert.equal(await isUnsaved(app, await app.createProject()), false);
});

test("closing Code to end a lesson leaves the pupil able to save, and nothing more", async () => {
  const project = await create(here, "下课", { "index.html": "一" });
  await school.user(["set", PUPIL.name, "--close", "code"]);
  await here.bridge.call("account.check", null);
  await assert.rejects(here.bridge.call("school.locker", null), /没有为你开通/);
  assert.equal(await isUnsaved(here, project), true);
  assert.equal((await save(here, project))?.type, "done");
  assert.equal(await isUnsaved(here, project), false);
});
