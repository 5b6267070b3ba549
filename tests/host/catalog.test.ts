// A project's conversations as a list: names, marks, forks, deletion, and edits from outside.

import assert from "node:assert/strict";
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { expectEnded } from "../e2e/support/computer.ts";
import { lastSent } from "../e2e/support/fixtures.ts";
import { sharedApp } from "./support/app.ts";
import { type Attachment, refusalOf } from "./support/bridge.ts";
import type { Chat } from "./support/chat.ts";
import { contentsOf, png, putFiles } from "./support/files.ts";
import { bash, read, say, use, write } from "./support/replies.ts";

const app = await sharedApp();
const { bridge } = app;

test("a name that the user gave outlasts the first message, and cannot be empty", async () => {
  const chat = await app.chat();
  const rename = (title: string) => bridge.call("conversations.rename", { ...chat.at, title });
  await rename(" 期末 作品 ");
  await chat.turn("你好", say("在"));
  assert.deepEqual(
    [(await refusalOf(rename("　"))).message, (await chat.summary()).title],
    ["对话名称不能为空。请填写后重试。", "期末 作品"],
  );
});

test("an archived conversation keeps its place in time, and a message brings it back", async () => {
  const chat = await app.chat();
  const before = await chat.summary();
  await bridge.call("conversations.setArchived", { ...chat.at, archived: true });
  assert.deepEqual(await chat.summary(), { ...before, archived: true });
  await chat.turn("你好", say("在"));
  assert.equal((await chat.summary()).archived, false);
});

test("a run that ends or asks unseen is unread, until it is looked at", async () => {
  const seen = await app.chat();
  const [done, asking] = [await seen.sibling(), await seen.sibling()];
  const unread = () =>
    Promise.all([seen, done, asking].map(async (chat) => (await chat.summary()).unread));
  await bridge.call("conversations.setViewing", seen.at);
  await seen.turn("一", say("1"));
  await done.turn("二", say("2"));
  await asking.begin("三", use(bash("true")));
  await Promise.all([done, asking].map((chat) => chat.summary(({ unread }) => unread)));
  assert.deepEqual(await unread(), [false, true, true]);

  await bridge.call("conversations.setViewing", done.at);
  await bridge.call("conversations.setUnread", { ...seen.at, unread: true });
  await bridge.call("conversations.setUnread", { ...asking.at, unread: false });
  assert.deepEqual(await unread(), [true, false, false]);
  await bridge.call("conversations.setViewing", null);
  await done.turn("四", say("4"));
  await done.summary(({ unread }) => unread);
});

function checkFork(at: number, lines: string[], sent: string[]): void {
  test(`a fork at message ${at + 1} has what came before it, and leaves the original`, async () => {
    const chat = await app.chat();
    const ids = [];
    for (const text of ["一", "二", "三"]) ids.push(await chat.finished(text, say(`答${text}`)));
    const original = readFileSync(chat.historyFile);
    const [id, text] = [ids[at] ?? "", "一二三"[at]];

    const [fork, message] = await chat.fork(id);
    const { title, agentId, model } = await fork.summary();
    assert.deepEqual(
      [message, await bridge.call("conversations.draft", fork.at), await fork.lines()],
      [{ id, text, attachments: [] }, text, lines],
    );
    assert.deepEqual([title, agentId, model], ["一（分支）", chat.agent.id, chat.agent.model]);
    assert.deepEqual(
      [
        await fork.turn("换个问法", say("好")),
        await lastSent(chat.model),
        readFileSync(chat.historyFile),
      ],
      [["text: 好"], [...sent, "user: 换个问法"], original],
    );
  });
}

checkFork(0, [], []);
checkFork(1, ["user: 一", "text: 答一"], ["user: 一", "assistant: 答一"]);

test("a fork at a message that steered says only that the answer is unfinished", async () => {
  const chat = await app.chat();
  const [, steering] = await chat.steered(read("."), "等等");
  const [fork] = await chat.fork(steering);
  assert.deepEqual(await fork.lines(), [
    "user: 动手",
    "read .: （空）",
    "error agentServer: 上一次回答没有完成。",
  ]);
  assert.deepEqual(await fork.turn("继续", say("好")), ["text: 好"]);
});

test("only a stored message of the user's can be forked at", async () => {
  const chat = await app.chat();
  await chat.beginStalled("一");
  const { code } = await refusalOf(chat.fork(await chat.send("排着的")));
  assert.deepEqual([code, (await chat.project()).conversations.length], ["notFound", 1]);
});

const remove = ({ at }: Chat) => bridge.call("conversations.delete", at);
const BARE = [".gitignore", "conversations.json", "lock", "project.json"];
const dataOf = (chat: Chat) => Object.keys(contentsOf(chat.path(".makelore"))).sort();

async function show(chat: Chat, picture: Buffer): Promise<[string, Attachment]> {
  const attachment = await chat.upload("a.png", picture);
  chat.model.script([say("好")]);
  const id = await chat.send("看", { attachments: [attachment] });
  await chat.linesAfter(id);
  return [id, attachment];
}

test("deleting leaves the agent's work, and of the conversation only what was synced", async () => {
  const chat = await app.chat();
  const query = "悄悄话";
  // As code, it is not synced.
  await chat.turn(`你好\n\`${query}\``, use(write("a.txt", "a")), say("好"));
  await show(chat, png(4000));
  await bridge.call("conversations.saveDraft", { ...chat.at, text: query });
  assert.equal((await bridge.call("conversations.search", { query })).length, 1);

  await remove(chat);
  assert.deepEqual(
    {
      ending: (await chat.feed.ended())?.code,
      sending: (await refusalOf(chat.send("还在吗"))).code,
      listed: (await chat.project()).conversations,
      found: await bridge.call("conversations.search", { query }),
      draft: await bridge.call("conversations.draft", chat.at),
      data: dataOf(chat),
      traces: app.computer.filesHolding(query),
      work: readFileSync(chat.path("a.txt"), "utf8"),
    },
    {
      ending: "notFound",
      sending: "notFound",
      listed: [],
      found: [],
      draft: "",
      data: BARE,
      traces: [],
      work: "a",
    },
  );
});

test("deleting keeps the pictures that a fork shows or is about to send", async () => {
  const chat = await app.chat();
  const [, shown] = await show(chat, png(1));
  const [id, drafted] = await show(chat, png(2));
  await show(chat, png(3));
  const [fork, message] = await chat.fork(id);
  await remove(chat);
  assert.deepEqual(
    [message.attachments, Object.keys(contentsOf(chat.path(".makelore/attachments"))).sort()],
    [[drafted], [shown.id, drafted.id].sort()],
  );
  await remove(fork);
  assert.deepEqual(dataOf(chat), BARE);
});

test("deleting a running conversation ends its command and its queue, for good", async () => {
  const chat = await app.chat({ permission: "full" });
  await chat.begin("跑吧", use(bash("touch a; (echo 开始; exec sleep 600)")));
  await chat.until(({ nodes }) => nodes.at(-1)?.text === "开始\n");
  await chat.send("排着的");
  const commands = app.host.descendants().filter(({ args }) => args.join().includes("600"));
  assert.notDeepEqual(commands, []);
  await remove(chat);
  await expectEnded(commands);
  assert.deepEqual([(await chat.project()).conversations, dataOf(chat)], [[], BARE]);
});

function checkOutsideEdit(name: string, save: (folder: string, content: string) => void): void {
  test(`project.json is picked up each time it is ${name}, even with no .makelore before`, async () => {
    const folder = app.folder(name);
    const projectId = (await bridge.call("projects.open", { path: folder })).id;
    const feed = bridge.subscribe("projects.watch", { projectId });
    assert.deepEqual((await feed.until()).agents, []);
    for (const name of ["甲", "乙", "丙"]) {
      save(folder, JSON.stringify({ version: 1, agents: [{ id: "a", name }] }));
      const { problems } = await feed.until(({ agents }) => agents[0]?.name === name);
      assert.deepEqual(problems, []);
    }
  });
}

checkOutsideEdit("written", (folder, content) =>
  putFiles(folder, { ".makelore/project.json": content }),
);
checkOutsideEdit("renamed into place", (folder, content) => {
  putFiles(folder, { ".makelore/new": content });
  renameSync(join(folder, ".makelore/new"), join(folder, ".makelore/project.json"));
});

test("instructions edited outside reach a warm conversation", async () => {
  const chat = await app.chat();
  await chat.turn("一", say("1"));
  const file = chat.path(".makelore/project.json");
  writeFileSync(file, readFileSync(file, "utf8").replace("多写注释", "少写注释"));
  await chat.turn("二", say("2"));
  assert.match(await chat.systemPrompt(), /少写注释。$/);
});
