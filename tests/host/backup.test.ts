// Backing up on one computer and restoring on another, or on the same one.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { expect } from "@playwright/test";
import { addUser } from "../e2e/support/school.ts";
import { unzip, zip } from "../e2e/support/zip.ts";
import { ADMIN, App, CREDENTIALS, PUPIL, sharedApp } from "./support/app.ts";
import { codeOf } from "./support/bridge.ts";
import { Chat } from "./support/chat.ts";
import { contentsOf, putFiles } from "./support/files.ts";
import { API_KEY, say } from "./support/replies.ts";

const PASSPHRASE = "床前明月光 疑是地上霜";

async function backUp(app: App, name: string, projects = true): Promise<string> {
  const path = join(app.folder("U 盘"), name);
  await app.bridge.subscribe("backup.create", { path, passphrase: PASSPHRASE, projects }).last();
  return path;
}

function restore({ bridge }: App, path: string, passphrase: string | null = PASSPHRASE) {
  return bridge.subscribe("backup.restore", { path, passphrase }).last();
}

/** With a keyring and another home folder, and no account yet. */
async function newComputer(): Promise<App> {
  const app = new App({ user: "李 四" });
  await app.computer.startKeyring();
  await app.serve();
  return app;
}

async function keysOf({ bridge }: App): Promise<string[]> {
  return (await bridge.read("models.accounts", null)).map(({ key }) => key);
}

const source = await sharedApp();
await addUser(source.computer, source.computer.serverDir, PUPIL);
const model = await source.startModel({ keys: [API_KEY] });
const chat = await source.chat({ model, connection: { apiKey: API_KEY } });
putFiles(chat.folder, { "网页/index.html": "<p>旧</p>", "node_modules/a/index.js": "1" });
await chat.turn("你好", say("在"));
await source.bridge.call("conversations.saveDraft", { ...chat.at, text: "没写完" });
const whole = await backUp(source, "全部.zip");
// The computers of a test share one disk, where a restore would find the project and keep it.
await source.bridge.call("projects.forget", { projectId: chat.at.projectId });
rmSync(chat.folder, { recursive: true });

test("everything moves to a new computer, and goes on there", async () => {
  await using app = await newComputer();
  const { createdAt, ...about } = await app.bridge.call("backup.inspect", { path: whole });
  const projects = ["我的 项目(1)"];
  assert.deepEqual(about, { version: "2.0.0", username: ADMIN.name, whole: true, projects });
  assert.ok(createdAt > Date.UTC(2020));
  assert.equal(await codeOf(restore(app, whole, "举头望明月 低头思故乡")), "wrongCredentials");
  assert.equal((await restore(app, whole))?.type, "done");

  await app.restart();
  const [project] = await app.bridge.read("projects.list", null);
  const folder = join(app.computer.projectsDir, "我的 项目(1)");
  assert.deepEqual([project?.path, readdirSync(folder)], [folder, [".makelore", "网页"]]);
  assert.equal(await app.bridge.call("conversations.draft", chat.at), "没写完");
  const moved = new Chat(app, { ...chat, folder });
  await moved.turn("还记得吗", say("记得"));
  assert.deepEqual(await moved.lines(), ["user: 你好", "text: 在", "user: 还记得吗", "text: 记得"]);
  assert.deepEqual(app.computer.filesHolding(API_KEY), []);
  await app.signIn(PUPIL);
});

test("a forgotten passphrase costs only the keys", async () => {
  await using app = await newComputer();
  await restore(app, whole, null);
  await app.restart();
  assert.deepEqual(await keysOf(app), ["lost"]);
  assert.equal((await app.bridge.read("projects.list", null)).length, 1);
});

test("with no keyring a restore waits for a key file", async () => {
  await using app = new App();
  await app.serve();
  assert.equal(await codeOf(restore(app, whole)), "vaultLocked");
  await app.bridge.call("app.useKeyFile", null);
  await restore(app, whole);
  await app.restart();
  assert.deepEqual(await keysOf(app), ["saved"]);
});

test("a restore overwrites no project, and sets aside the data it replaces", async () => {
  await using app = await newComputer();
  await app.bridge.call("account.createFirst", CREDENTIALS);
  const own = await app.createProject();
  putFiles(own.path, { "网页/index.html": "<p>新</p>" });
  const before = contentsOf(own.path);
  await restore(app, whole);
  await app.restart();

  const [project] = await app.bridge.read("projects.list", null);
  assert.deepEqual(contentsOf(own.path), before);
  assert.equal(project?.path, `${own.path}（恢复 1）`);
  assert.equal(readFileSync(join(project?.path ?? "", "网页/index.html"), "utf8"), "<p>旧</p>");
  assert.ok((await app.bridge.call("storage.usage", null)).replaced > 0);
});

test("a pupil backs up and restores their own account, and no other", async () => {
  await using app = await newComputer();
  await app.bridge.call("account.createFirst", CREDENTIALS);
  await app.bridge.call("projects.open", { path: app.folder("老师的试卷") });
  await addUser(app.computer, app.computer.serverDir, PUPIL);
  await app.signIn(PUPIL);
  const kept = await app.createProject();
  await app.addModel(model, { connection: { apiKey: API_KEY } });
  const own = await backUp(app, "小红.zip", false);
  const files = contentsOf(unzip(app.computer, readFileSync(own)));
  assert.doesNotMatch(JSON.stringify(files), /老师的试卷|argon2/);
  assert.equal(await codeOf(restore(app, whole)), "forbidden");

  await app.signIn(ADMIN);
  assert.equal(await codeOf(restore(app, own)), "forbidden");
  await app.bridge.call("account.logout", null);
  for (const path of [whole, own]) await assert.rejects(restore(app, path));
  assert.equal(await codeOf(backUp(app, "没登录.zip")), "signedOut");

  await app.signIn(PUPIL);
  await app.createProject();
  await restore(app, own);
  await app.restart();
  assert.equal((await app.bridge.read("projects.list", null))[0]?.name, "老师的试卷");
  await app.signIn(PUPIL);
  assert.deepEqual(await app.bridge.read("projects.list", null), [kept]);
  assert.deepEqual(await keysOf(app), ["saved"]);
});

test("this computer's administrator gets nothing of a school's accounts", async () => {
  await using app = new App();
  await app.openAtSchool();
  const { at } = await app.chat();
  await app.bridge.call("conversations.saveDraft", { ...at, text: "小红的草稿" });
  await app.bridge.call("account.logout", null);
  await app.bridge.call("account.createFirst", CREDENTIALS);
  const files = contentsOf(unzip(app.computer, readFileSync(await backUp(app, "全部.zip"))));
  assert.ok("data/works-square/works.db" in files);
  assert.ok(!JSON.stringify(files).includes("小红的草稿"));
});

test("a damaged or foreign file is refused, and leaves nothing", async () => {
  await using app = await newComputer();
  const bytes = readFileSync(whole);
  const folder = app.folder("下载");
  const flipped = Buffer.from(bytes);
  const inside = bytes.indexOf("works.db") + 200;
  flipped.fill(0xff, inside, inside + 50);
  putFiles(folder, {
    "空.zip": "",
    "一半.zip": bytes.subarray(0, bytes.length / 2),
    "坏块.zip": flipped,
    "照片/1.txt": "1",
  });
  zip(join(folder, "照片"), join(folder, "照片.zip"));
  for (const name of ["空.zip", "一半.zip", "照片.zip", "坏块.zip"]) {
    assert.deepEqual([name, await codeOf(restore(app, join(folder, name)))], [name, "damaged"]);
  }
  await app.reboot();
  assert.equal((await app.bridge.call("account.server", null)).needsFirstAccount, true);
  assert.deepEqual(app.computer.filesHolding("<p>旧</p>"), []);
});

test("a cancelled backup leaves the earlier one as it was", async () => {
  await using app = new App();
  await app.open();
  const path = await backUp(app, "备份.zip");
  const drive = () => contentsOf(app.folder("U 盘"), "hex");
  const before = drive();
  // A hole takes no room, but minutes to pack.
  const video = join((await app.createProject()).path, "录像.bin");
  writeFileSync(video, "");
  truncateSync(video, 2 ** 36);

  const request = { path, passphrase: PASSPHRASE, projects: true };
  const feed = app.bridge.subscribe("backup.create", request);
  await feed.until((event) => event.type === "progress" && event.total > 0);
  const work = () => app.bridge.call("app.work", null);
  assert.notDeepEqual(await work(), []);
  app.bridge.unsubscribe(feed);
  await expect.poll(work, { timeout: 60_000 }).toEqual([]);
  await expect.poll(drive, { timeout: 60_000 }).toEqual(before);
});

test("a project that holds the data folder does not carry its key file out", async () => {
  await using app = new App();
  const path = app.folder("文档");
  await app.open({ MAKELORE_DATA_DIR: join(path, "数据") });
  await app.bridge.call("app.useKeyFile", null);
  await app.bridge.call("projects.open", { path });
  const keyFile = join(path, "数据/vault.key");
  unzip(app.computer, readFileSync(await backUp(app, "文档.zip")));
  assert.deepEqual(app.computer.filesHolding(readFileSync(keyFile, "utf8").trim()), [keyFile]);
});

test("a short passphrase is refused", async () => {
  const request = { path: `${whole}.2`, passphrase: "床前明月光", projects: false };
  const feed = source.bridge.subscribe("backup.create", request);
  assert.equal(await codeOf(feed.last()), "invalidInput");
});
