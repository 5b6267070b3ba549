// Project folders as they are found: moved, damaged, long, old, or someone else's.

import assert from "node:assert/strict";
import {
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { lastSent } from "../e2e/support/fixtures.ts";
import { sharedApp } from "./support/app.ts";
import { type Agent, refusalOf, type TimelineNode } from "./support/bridge.ts";
import { Chat } from "./support/chat.ts";
import { contentsOf } from "./support/files.ts";
import { MODEL_ID, say, use, write } from "./support/replies.ts";
import { lineOf } from "./support/timeline.ts";

const app = await sharedApp();
const { bridge } = app;

/** A `.makelore` as release 2.0.0 wrote it. People have these, so it must never be regenerated. */
const VERSION_1 = join(import.meta.dirname, "fixtures/version-1");
const HISTORY = "sessions/snake.jsonl";
const LINES = [
  "user: 做一个贪吃蛇网页",
  "thinking: 一个文件就够。",
  "write index.html: 已写入 index.html（1 行）。",
  "text: 做好了。",
  "user: 加上计分",
  "text (stopped): 想一想",
  "notice (stopped): 已中止。",
];
const AGENT: Agent = {
  id: "coder",
  name: "小码",
  role: "写网页",
  avatar: "",
  avatarImage: null,
  skillIds: [],
  instructions: "多写注释。",
  model: { accountId: "classmates-account", modelId: MODEL_ID, thinkingLevel: "off" },
};

/** Opens a classmate's copy of the fixture, after `prepare` has had its `.makelore`. */
async function openCopy(prepare: (data: string) => void = () => {}): Promise<Chat> {
  const folder = app.folder(`同学的 ${crypto.randomUUID()}`);
  cpSync(VERSION_1, join(folder, ".makelore"), { recursive: true });
  prepare(join(folder, ".makelore"));
  const { id } = await bridge.call("projects.open", { path: folder });
  const at = { projectId: id, conversationId: "snake" };
  return new Chat(app, { at, folder, agent: AGENT, model: await app.startModel() });
}

async function chooseModel(chat: Chat): Promise<void> {
  await bridge.call("conversations.setModel", {
    ...chat.at,
    model: await app.addModel(chat.model),
  });
}

test("a version 1 project opens unchanged, and its conversation goes on", async () => {
  const chat = await openCopy();
  const { agents, conversations, permission, problems } = await chat.project();
  assert.deepEqual(
    { agents, permission, problems, titles: conversations.map(({ title }) => title) },
    { agents: [AGENT], permission: "edit", problems: [], titles: ["做一个贪吃蛇网页"] },
  );
  const { nodes, state } = await chat.reopen();
  assert.deepEqual(
    [nodes.map(lineOf), state.queue],
    [
      LINES,
      [{ id: "queued", text: "再加音效", attachments: [], delivery: "followUp", held: true }],
    ],
  );
  assert.deepEqual(contentsOf(chat.path(".makelore")), contentsOf(VERSION_1));

  assert.equal((await refusalOf(chat.send("继续"))).code, "modelNotSet");
  await chooseModel(chat);
  // What waits in a classmate's queue is not this user's word, and must not run by itself.
  assert.deepEqual(await chat.turn("继续", say("好")), ["text: 好"]);
  assert.deepEqual(await lastSent(chat.model), [
    "user: 做一个贪吃蛇网页",
    "assistant: ",
    "tool: 已写入 index.html（1 行）。",
    "assistant: 做好了。",
    "user: 加上计分",
    "user: 继续",
  ]);
});

test("a torn last line costs only itself", async () => {
  const whole = readFileSync(join(VERSION_1, HISTORY));
  const chat = await openCopy((data) => truncateSync(join(data, HISTORY), whole.length - 50));
  const kept = [
    ...LINES.slice(0, 5),
    "notice: 这里有一条记录已损坏，无法显示。其余内容不受影响。",
    "error agentServer: 上一次回答没有完成。",
  ];
  assert.deepEqual(await chat.lines(), kept);

  await chooseModel(chat);
  await chat.linesAfter(await chat.begin("继续", say("好")));
  const stored = await bridge.call("conversations.earlier", { ...chat.at, before: 2 ** 40 });
  assert.deepEqual(stored.nodes.map(lineOf), [...kept, "user: 继续", "text: 好"]);
  assert.deepEqual(
    readFileSync(chat.historyFile).subarray(0, whole.length - 50),
    whole.subarray(0, -50),
  );
});

function checkUnreadable(file: string, content: string, code: string, agents: object[]): void {
  test(`${file} that holds ${content} is reported and kept, and the rest opens`, async () => {
    const chat = await openCopy((data) => writeFileSync(join(data, file), content));
    const project = await chat.project();
    assert.deepEqual(
      {
        problems: project.problems.map((problem) => problem.code),
        agents: project.agents,
        titles: project.conversations.map(({ title }) => title),
        lines: await chat.lines(),
        sending: (await refusalOf(chat.send("继续"))).code,
        content: readFileSync(chat.path(`.makelore/${file}`), "utf8"),
      },
      {
        problems: [code],
        agents,
        titles: ["做一个贪吃蛇网页"],
        lines: LINES,
        sending: code,
        content,
      },
    );
  });
}

checkUnreadable("project.json", '{"agents":[{"id', "damaged", []);
checkUnreadable("project.json", '{"version":2}', "newerVersion", []);
checkUnreadable("conversations.json", '{"conversations":[{"id', "damaged", [AGENT]);
checkUnreadable("conversations.json", '{"version":2}', "newerVersion", [AGENT]);

test("damaged files are set aside whole when the user asks, and work goes on", async () => {
  const chat = await openCopy((data) => {
    writeFileSync(join(data, "project.json"), "坏一");
    writeFileSync(join(data, "conversations.json"), "坏二");
  });
  assert.equal((await refusalOf(chooseModel(chat))).code, "damaged");
  await bridge.call("projects.setDamagedFilesAside", { projectId: chat.at.projectId });
  const aside = Object.entries(contentsOf(chat.folder)).filter(([name]) => /damaged/.test(name));
  assert.deepEqual(
    [(await chat.project()).problems, aside.map(([, content]) => content).sort()],
    [[], ["坏一", "坏二"]],
  );
  await chooseModel(chat);
  await chat.linesAfter(await chat.begin("继续", say("好")));
  assert.deepEqual((await chat.lines()).slice(0, 9), [...LINES, "user: 继续", "text: 好"]);
});

test("a history from a later release is refused by name, and kept", async () => {
  const later = readFileSync(join(VERSION_1, HISTORY), "utf8").replace(
    '"version":3',
    '"version":99',
  );
  const chat = await openCopy((data) => writeFileSync(join(data, HISTORY), later));
  const { code } = await refusalOf(chooseModel(chat).then(() => chat.send("继续")));
  assert.deepEqual([code, readFileSync(chat.historyFile, "utf8")], ["newerVersion", later]);
});

test("a long conversation is paged from its end, in whole turns, with nothing lost", async () => {
  const numbers = Array.from({ length: 170 }, (_, number) => number);
  const entry = (message: object) =>
    `${JSON.stringify({ type: "message", timestamp: new Date(0), message })}\n`;
  const turns = numbers.flatMap((number) => [
    entry({ role: "user", content: `问 ${number}` }),
    entry({ role: "assistant", content: [{ type: "text", text: "答" }], stopReason: "stop" }),
  ]);
  const chat = await openCopy((data) => writeFileSync(join(data, HISTORY), turns.join("")));

  const pages: TimelineNode[][] = [];
  let page: { nodes: TimelineNode[]; earlier: number | null } = await chat.reopen();
  for (pages.push(page.nodes); page.earlier !== null; pages.unshift(page.nodes)) {
    page = await bridge.call("conversations.earlier", { ...chat.at, before: page.earlier });
  }
  assert.deepEqual(
    [pages.map(({ length }) => length), new Set(pages.flat().map(({ id }) => id)).size],
    [[20, 100, 100, 120], 340],
  );
  assert.deepEqual(
    pages.flat().map(lineOf),
    numbers.flatMap((number) => [`user: 问 ${number}`, "text: 答"]),
  );
});

test("a .makelore that is a link is refused, and nothing is written through it", async () => {
  const [folder, elsewhere] = [app.folder("带链接的"), app.folder("别处")];
  symlinkSync(elsewhere, join(folder, ".makelore"));
  const projectId = (await bridge.call("projects.open", { path: folder })).id;
  const refusal = {
    code: "forbidden",
    message: `“${folder}/.makelore”是链接或特殊文件，为了安全不会使用它。请删除它后重试。`,
    detail: null,
  };
  const saving = bridge.call("projects.saveAgents", { projectId, save: [AGENT], remove: [] });
  assert.deepEqual(await refusalOf(saving), refusal);
  assert.deepEqual((await bridge.read("projects.watch", { projectId })).problems, [refusal]);
  assert.deepEqual(readdirSync(elsewhere), []);
});

test("a moved folder is missed, not made anew, and carries on once relocated", async () => {
  const chat = await app.chat({ permission: "full" });
  const { projectId } = chat.at;
  await chat.turn("一", say("1"));
  const moved = `${chat.folder} 改名了`;
  renameSync(chat.folder, moved);
  assert.deepEqual(await refusalOf(chat.send("二")), {
    code: "projectMissing",
    message: `找不到项目文件夹“${chat.folder}”。如果它被移动或改名了，请重新指定位置；如果在 U 盘上，请先插好。`,
    detail: null,
  });
  const listed = (await bridge.read("projects.list", null)).find(({ id }) => id === projectId);
  assert.equal(listed?.missing, true);

  await bridge.call("projects.relocate", { projectId, path: moved });
  const { path, permission } = await chat.project();
  assert.deepEqual([path, permission], [moved, "edit"]);
  assert.deepEqual(await chat.lines(), ["user: 一", "text: 1"]);
  await chat.turn("二", use(write("a.txt", "a")), say("2"));
  assert.deepEqual([existsSync(chat.folder), existsSync(join(moved, "a.txt"))], [false, true]);
});

test("a folder that is moved during a turn is not made anew", async () => {
  const chat = await app.chat();
  const id = await chat.begin("写吧", use({ gate: "go" }, write("a.txt", "a")), say("完"));
  await chat.model.requests(1);
  renameSync(chat.folder, `${chat.folder} 改名了`);
  chat.model.release("go");
  const lines = await chat.linesAfter(id);
  assert.match(lines.at(-1) ?? "", /^error projectMissing: /);
  assert.equal(existsSync(chat.folder), false);
});

/** The interface subscribes again when a stream ends, but cannot know of one that falls silent. */
async function checkStreamsEnd(change: (projectId: string) => Promise<unknown>): Promise<Chat> {
  const chat = await app.chat();
  const { projectId } = chat.at;
  const project = bridge.subscribe("projects.watch", { projectId });
  await Promise.all([project.until(), chat.feed.until()]);
  await Promise.all([change(projectId), project.ended(), chat.feed.ended()]);
  return chat;
}

test("relocating a project ends the streams from its old folder", async () => {
  const path = app.folder("新位置");
  const chat = await checkStreamsEnd((projectId) =>
    bridge.call("projects.relocate", { projectId, path }),
  );
  assert.equal((await chat.project()).path, path);
});

test("forgetting a project ends its streams, and touches no file", async () => {
  const chat = await checkStreamsEnd((projectId) => bridge.call("projects.forget", { projectId }));
  assert.equal((await refusalOf(chat.project())).code, "notFound");
  assert.ok(existsSync(chat.path(".makelore/project.json")));
});
