// Project memory in Code: the page's commands, the agents' tools, and the scan.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { existsSync, rmSync, symlinkSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { test } from "node:test";
import {
  isFromSubagent,
  type Reply,
  type Step,
  textOf,
  toolNames,
} from "../doubles/model/index.ts";
import { isSubagent } from "../e2e/support/processes.ts";
import { type ChatOptions, sharedApp } from "./support/app.ts";
import { codeOf, type MemoryDraft, type MemoryState } from "./support/bridge.ts";
import { attempt, failureOf, lastCall, resultOf, toolsOf, verdictsOn } from "./support/calls.ts";
import type { Files } from "./support/files.ts";
import { card, cardText, fileOf, GAME, Memory } from "./support/memory.ts";
import { bash, read, say, use, write } from "./support/replies.ts";

const app = await sharedApp();
const { bridge } = app;

const SECRET = card("decision.hush", "绝密", "撞墙的绝密口令", "sensitivity: secret");
const idsOf = (cards: { id: string }[]) => cards.map(({ id }) => id);
const recall = (query: string): Step => ({ tool: "memory_ask", args: { query } });
const record = (title: string, args: object = {}): Step => ({
  tool: "memory_record",
  args: { title, body: "机房没有耳机。", source: "user_stated", ...args },
});
const propose = (title: string, args: object = {}): Step => ({
  tool: "memory_propose",
  args: { title, body: "从代码里看出来的。", type: "module", ...args },
});

/** A conversation in a project whose memory is on and holds `files`. Null leaves it off. */
async function open(files: Files | null = GAME, options?: ChatOptions) {
  const chat = await app.chat(options);
  const [at, memory] = [{ projectId: chat.at.projectId }, new Memory(chat.folder)];
  const turn = (enabled: boolean) => bridge.call("memory.setEnabled", { ...at, enabled });
  if (files) await turn(true);
  memory.put(files ?? {});
  const feed = bridge.subscribe("memory.watch", at);
  const list = async (shelf: "all" | "candidates" | "stale" | "retired", query = "") =>
    idsOf((await bridge.call("memory.list", { ...at, query, shelf, kind: null, limit: 50 })).cards);
  return {
    chat,
    at,
    memory,
    turn,
    list,
    until: (isWanted?: (state: MemoryState) => boolean) => feed.until(isWanted),
    show: (id: string) => bridge.call("memory.card", { ...at, id }),
    save: (draft: MemoryDraft) => bridge.call("memory.save", { ...at, draft }),
    scan(...replies: Reply[]) {
      chat.model.script(replies.map((reply) => ({ ...reply, when: "" })));
      const { accountId } = chat.agent.model ?? assert.fail();
      return bridge.call("memory.scan", { ...at, accountId, modelId: "double-chat" });
    },
    async scanned() {
      const { scan } = await feed.until(({ scan }) => scan !== null && scan.phase !== "running");
      return scan ?? assert.fail();
    },
  };
}

function draft(changes: Partial<MemoryDraft> = {}): MemoryDraft {
  const target = { type: "new", seed: randomUUID(), kind: "rule" } as const;
  const lists = { tags: [], aliases: [], sourceFiles: [], links: [] };
  return { target, title: "不能掉头", body: "", status: "active", ...lists, ...changes };
}

test("memory is off until it is asked for, and switching it off keeps the cards", async () => {
  const { chat, memory, turn, until } = await open(null);
  const heard = async () => [
    (await toolsOf(chat)).filter((name) => name.startsWith("memory_")),
    (await chat.systemPrompt()).includes("# 项目记忆"),
  ];
  assert.partialDeepStrictEqual(await until(), { enabled: false, exists: false, cards: 0 });
  assert.deepEqual([await heard(), existsSync(chat.path(".pmem"))], [[[], false], false]);

  await turn(true);
  memory.put(GAME);
  await until(({ enabled, exists, cards }) => enabled && exists && cards === 5);
  assert.deepEqual(await heard(), [["memory_ask", "memory_record"], true]);

  await turn(false);
  await until(({ enabled, exists }) => !enabled && exists);
  assert.deepEqual([await heard(), memory.ids().length], [[[], false], 5]);
});

test("the page follows what other programs do", async () => {
  const { at, memory, until } = await open(null);
  await until();
  memory.ok("init");
  memory.put(GAME);
  const { revision } = await until(({ enabled, cards }) => enabled && cards === 5);
  memory.put({ ".pmem/modules/坏的.md": "\n---\nid: module.x\n" });
  assert.notEqual((await until(({ problems }) => problems === 1)).revision, revision);
  assert.partialDeepStrictEqual(await bridge.call("memory.problems", at), [
    { isError: true, code: "broken_card", file: ".pmem/modules/坏的.md", line: 2 },
  ]);
  memory.put({ ".pmem/manifest.yml": "pmem:\n  schema_version: '2.0'\n" });
  assert.match((await until(({ failure }) => failure !== null)).failure?.message ?? "", /2\.0/);
});

test("the page's reads need no model, and show no secret", async () => {
  const retired = card("decision.old", "撞墙不死", "", "status: superseded");
  const candidate = { ".pmem/candidates/a.md": cardText("module.sound", "音效") };
  const { chat, at, list, show } = await open({ ...GAME, ...SECRET, ...retired, ...candidate });
  await bridge.call("memory.rebuild", at);
  const all = await list("all");
  assert.deepEqual(
    [all.length, all.at(-1), await list("retired"), await list("candidates"), await list("stale")],
    [6, "decision.old", ["decision.old"], ["module.sound"], []],
  );
  assert.deepEqual((await list("all", "撞墙")).sort(), ["decision.old", "module.score"]);
  assert.deepEqual(await list("all", "ＣＡＮＶＡＳ"), ["module.board"]);
  const page = { ...at, query: "", shelf: "all", kind: "module", limit: 1 } as const;
  const { total, cards, kinds } = await bridge.call("memory.list", page);
  assert.deepEqual(
    [total, cards.length, kinds.find(({ kind }) => kind === "decision")?.count],
    [2, 1, 2],
  );

  const { file, body, aliases, sourceFiles, missingFiles, links } = await show("module.score");
  assert.deepEqual(
    [file, body, aliases, sourceFiles, missingFiles],
    [fileOf("module.score"), "吃到食物加十分，撞墙就结束。", ["记分员"], ["src/计 分.js"], []],
  );
  assert.deepEqual(
    links.map(({ id, isIncoming, isEditable }) => [id, isIncoming, isEditable]),
    [
      ["module.board", false, true],
      ["decision.storage", false, true],
      ["feature.rank", true, false],
      ["trace.first", true, false],
    ],
  );
  assert.equal(await codeOf(show("decision.hush")), await codeOf(show("decision.gone")));

  const impact = await bridge.call("memory.impact", { ...at, id: "module.board" });
  assert.deepEqual(
    impact.map(({ card, distance, via }) => `${card.id} ${distance} ${via}`),
    ["module.score 1 module.board", "feature.rank 2 module.score", "trace.first 2 module.score"],
  );
  const graph = await bridge.call("memory.graph", { ...at, around: null });
  assert.deepEqual([graph.total, graph.edges.length], [6, 4]);
  const around = await bridge.call("memory.graph", { ...at, around: "decision.old" });
  assert.deepEqual([idsOf(around.cards), around.edges], [["decision.old"], []]);
  assert.doesNotMatch(JSON.stringify([graph, await bridge.call("memory.preview", at)]), /绝密/);
  assert.deepEqual(await chat.model.requests(), []);
});

test("a save that is repeated makes one card, and a bad one makes none", async () => {
  const { memory, save, show } = await open();
  const link = { relation: "depends_on", id: "module.board" };
  const fields = { body: "向右时按左无效。", tags: ["玩法, 基础"], sourceFiles: ["没了.js"] };
  const wanted = draft({ ...fields, links: [link] });
  const id = await save(wanted);
  assert.deepEqual([await save(wanted), memory.ids().length], [id, 6]);
  assert.partialDeepStrictEqual(await show(id), {
    ...fields,
    missingFiles: ["没了.js"],
    links: [link],
  });
  const before = memory.truth();
  assert.equal(await codeOf(save(draft({ title: " " }))), "invalidInput");
  assert.equal(await codeOf(save(draft({ links: [{ ...link, id: "module.gone" }] }))), "notFound");
  assert.deepEqual(memory.truth(), before);
});

test("the editor keeps the rest of a file, and never overwrites another's change", async () => {
  const [id, file] = ["task.lamp", fileOf("task.lamp")];
  const own = ["负责人: 小林 # 三班", "depends_on: [module.gone]"];
  const text = (body: string) =>
    `\ufeff${cardText(id, "小灯", body, ...own)}`.replaceAll("\n", "\r\n");
  const { memory, save, show } = await open({ [file]: text("旧的") });
  const { revision, links } = await show(id);
  const edit = (body: string) =>
    save(draft({ target: { type: "existing", id, revision }, title: "小灯", body, links }));
  await edit("旧的");
  assert.equal(memory.read(file), text("旧的"));
  await edit("新的\n两行");
  assert.equal(memory.read(file).replace(/updated: .*\r\n/, ""), text("新的\n两行"));
  memory.put({ [file]: text("别人的") });
  assert.deepEqual([await codeOf(edit("我的")), memory.read(file)], ["conflict", text("别人的")]);
});

test("deleting removes the links too, and is all or nothing", async () => {
  const { at, memory, show } = await open();
  const remove = (...ids: string[]) => bridge.call("memory.delete", { ...at, ids });
  memory.put({ ".pmem/modules/副本.md": cardText("module.score", "副本") });
  const before = memory.truth();
  assert.equal(await codeOf(remove("module.board", "module.score")), "conflict");
  assert.deepEqual(memory.truth(), before);
  rmSync(memory.path(".pmem/modules/副本.md"));
  for (const _ of ["once", "twice"]) await remove("module.board", "module.score");
  assert.deepEqual(memory.ids(), ["decision.storage", "feature.rank", "trace.first"]);
  assert.deepEqual((await show("feature.rank")).links, []);
});

test("a Lore database is offered for import, once", async () => {
  const { at, memory, until, show } = await open(null);
  memory.put({ ".lore/lore.db": "" });
  using database = new DatabaseSync(memory.path(".lore/lore.db"));
  database.exec(`
    CREATE TABLE nodes (id, type, title, body, status, metadata_json, created_at, updated_at);
    CREATE TABLE edges (from_id, to_id, relation, metadata_json, created_at);
    INSERT INTO nodes VALUES ('shop', 'module', '小卖部', NULL, 'active', NULL, '2026-01-10', '2026-01-10');`);
  assert.equal((await bridge.read("memory.watch", at)).hasLore, true);
  assert.deepEqual(await bridge.call("memory.importLore", at), { nodes: 1, edges: 0, notes: [] });
  await until(({ enabled, hasLore, cards }) => enabled && !hasLore && cards === 1);
  assert.equal((await show("module.shop")).title, "小卖部");
});

test("a decision reaches the next conversation, and leaves this one's prompt as it was", async () => {
  const { chat, at, show, list } = await open({ ...GAME, ...SECRET });
  const { text } = await bridge.call("memory.preview", at);
  const links = { files: ["src/board.js"], related: ["module.board"], confidence: "high" };
  const { tool } = await lastCall(chat, record("不要背景音乐", links));
  assert.deepEqual([tool.label, tool.subject], ["记入记忆", "不要背景音乐"]);
  const first = await chat.systemPrompt();
  assert.ok(first.includes(text), `${first}\n${text}`);
  assert.match(first, /# 项目记忆[\s\S]*给排行榜分页[\s\S]*最高分存在浏览器里/);
  assert.doesNotMatch(first, /绝密/);

  const [id = ""] = await list("all", "背景音乐");
  assert.partialDeepStrictEqual(await show(id), {
    kind: "decision",
    source: "user_stated",
    confidence: "high",
    recordedBy: "小码",
    conversationId: chat.at.conversationId,
    sourceFiles: links.files,
    links: [{ id: "module.board" }],
  });
  await chat.turn("继续", say("好"));
  assert.equal(await chat.systemPrompt(), first);
  await (await chat.sibling()).turn("你好", say("好"));
  assert.match(await chat.systemPrompt(), /不要背景音乐/);
  assert.equal((await chat.model.requests()).length, 4, "one for each scripted reply");
});

test("the briefing of a large memory stays small", async () => {
  const cards = Array.from({ length: 300 }, (_, n) =>
    card(`rule.r${n}`, `规则${n}`, "长".repeat(500)),
  );
  const { at } = await open(Object.assign({}, ...cards));
  const { text, tokens } = await bridge.call("memory.preview", at);
  const chinese = text.match(/\p{Script=Han}/gu)?.length ?? 0;
  assert.ok(chinese > 500 && chinese <= tokens && tokens <= 2500, `${chinese}, ${tokens}`);
  assert.match(text, /还有 \d+ 张卡片没有列出/);
});

test("asking is free in every mode, and recording is a write", async () => {
  const { chat, memory } = await open();
  assert.equal(await verdictsOn(chat, recall("撞墙")), "allowed allowed allowed allowed");
  assert.equal(await verdictsOn(chat, record("不要音乐")), "refused asked allowed allowed");
  assert.ok(memory.found("耳机").length > 0);
});

test("an agent asks, corrects and supersedes, and is told when it cannot", async () => {
  const { chat, memory, show } = await open({ ...GAME, ...SECRET });
  const answer = await resultOf(chat, recall("撞墙"));
  assert.match(answer, /计分模块 \[module\.score\]（正文里有“撞墙”）/);
  assert.doesNotMatch(answer + (await resultOf(chat, recall("decision.hush"))), /绝密/);

  const { tool } = await lastCall(chat, record("新棋盘", { id: "module.board" }));
  assert.equal(tool.label, "更新记忆");
  assert.partialDeepStrictEqual(await show("module.board"), {
    title: "新棋盘",
    kind: "module",
    sourceFiles: ["src/board.js"],
  });
  await resultOf(chat, record("改存服务器", { supersedes: "decision.storage" }));
  assert.equal((await show("decision.storage")).status, "superseded");

  const before = memory.truth();
  for (const args of [
    { id: "decision.hush" },
    { related: ["module.gone"] },
    { supersedes: "module.gone" },
    { type: "../别处" },
  ])
    await failureOf(chat, record("不行", args));
  const cards = (files: object) =>
    Object.entries(files).filter(([path]) => path.startsWith(".pmem"));
  assert.deepEqual(cards(memory.truth()), cards(before));
});

const WHO = "-c user.name=小码 -c user.email=ma@school.test";

for (const [how, step] of [
  ["a write", write("src/计 分.js", "改了")],
  ["a command", bash("echo 改了 >> 'src/计 分.js'")],
  [
    "a commit",
    bash(`echo 改了 >> 'src/计 分.js'; git init -q; git add .; git ${WHO} commit -qm 改`),
  ],
  ["a removal", bash("rm 'src/计 分.js'")],
] as const) {
  test(`${how} marks the card stale, until it is confirmed`, async () => {
    const { chat, at, memory, until, list, show } = await open(GAME, { permission: "full" });
    const before = memory.read(fileOf("module.score"));
    await resultOf(chat, read("src/board.js"), step);
    await until(({ stale }) => stale === 1);
    assert.deepEqual(await list("stale"), ["module.score"]);
    assert.match((await show("module.score")).staleReason ?? "", /src\/计 分\.js/);
    assert.match(memory.ok("ask", "撞墙"), /可能过时/);
    assert.equal(memory.read(fileOf("module.score")), before);
    await bridge.call("memory.confirm", { ...at, id: "module.score" });
    await until(({ stale }) => stale === 0);
    assert.equal((await chat.model.requests()).length, 3, "one for each scripted reply");
  });
}

test("a turn that is stopped marks what it had changed", async () => {
  const { chat, until } = await open();
  await chat.begin("动手", use(write("src/board.js", "改了")), use({ gate: "never" }));
  await chat.model.requests(2);
  await chat.abort();
  await until(({ stale }) => stale === 1);
});

test("a card that the same turn brought up to date is not stale", async () => {
  const { chat, until, list } = await open();
  const steps = [write("src/board.js", "改了"), write("src/计 分.js", "改了")];
  await attempt(chat, [...steps, record("棋盘", { id: "module.board" })]);
  await until(({ stale }) => stale > 0);
  assert.deepEqual(await list("stale"), ["module.score"]);
});

test("a scan proposes cards, which nobody hears of until they are accepted", async () => {
  const { chat, at, memory, list, show, scan, scanned, until } = await open();
  const proposal = propose("绘图", { files: ["src/board.js"] });
  await scan(use(read("src/board.js")), use(proposal, propose("猜的")), say("看完了"));
  assert.partialDeepStrictEqual(await scanned(), {
    phase: "done",
    proposed: 2,
    conclusion: "看完了",
    error: null,
  });
  const sent = await chat.model.sent(() => true);
  assert.deepEqual(
    [sent.length, sent.every(isFromSubagent), toolNames(sent[0]).sort()],
    [3, true, ["memory_ask", "memory_propose", "read"]],
  );
  const [kept = ""] = await list("candidates", "绘图");
  assert.partialDeepStrictEqual(await show(kept), { isCandidate: true, source: "scan" });
  assert.doesNotMatch((await bridge.call("memory.preview", at)).text, /绘图/);
  assert.deepEqual(memory.found("绘图"), []);

  await bridge.call("memory.accept", { ...at, ids: [kept] });
  await bridge.call("memory.delete", { ...at, ids: await list("candidates") });
  await bridge.call("memory.cancelScan", at);
  await until(({ scan, candidates, cards }) => !scan && candidates === 0 && cards === 6);
  assert.deepEqual(memory.found("绘图"), [kept]);
});

test("even with full access, a scan only reads, and only the project", async () => {
  const files = { ...GAME, ...SECRET, "../日记.txt": "外面的秘密", ".env": "KEY=绝密" };
  const { chat, memory, scan, scanned } = await open(files, { permission: "full" });
  symlinkSync(chat.path("../日记.txt"), chat.path("捷径.txt"));
  symlinkSync(chat.path(fileOf("decision.hush")), chat.path("卡片.md"));
  const before = memory.truth();
  const reads = [
    "../日记.txt",
    ".env",
    "捷径.txt",
    "卡片.md",
    fileOf("decision.hush"),
    "src/board.js",
  ].map(read);
  const writes = [write("a.txt", "改"), bash("touch b.txt"), record("直接记下")];
  await scan(use(...reads, ...writes, recall("撞墙")), say("看完了"));
  assert.equal((await scanned()).phase, "done");
  const heard = (await chat.model.sent(() => true)).at(-1)?.messages.map(textOf).join("\n") ?? "";
  assert.match(heard, /size = 20/);
  assert.doesNotMatch(heard, /外面的秘密|绝密/);
  assert.deepEqual(memory.truth(), before);
});

test("one scan runs at a time, and a cancelled one ends and keeps its proposals", async () => {
  const { chat, at, scan, scanned, list } = await open();
  await scan(use(propose("绘图")), use({ text: "再看看" }, { gate: "never" }));
  await chat.model.requests(2);
  await scan();
  await bridge.call("memory.cancelScan", at);
  assert.partialDeepStrictEqual(await scanned(), { phase: "cancelled", proposed: 1 });
  await app.untilRunning(isSubagent, 0);
  assert.deepEqual(
    [(await list("candidates")).length, (await chat.model.requests()).length],
    [1, 2],
  );
});

test("a scan that the provider refuses says why, and is not tried again", async () => {
  const { chat, scan, scanned } = await open();
  await scan({ error: { status: 402, body: { error: { message: "余额不足" } } } });
  const { phase, error } = await scanned();
  assert.deepEqual([phase, (await chat.model.requests()).length], ["failed", 1]);
  assert.match(error?.message ?? "", /余额/);
});

test("an agent rewrites no card that is too long for it to have seen whole", async () => {
  const lines = (count: number) => `${"一二三四五六七八九十\n".repeat(count)}结尾`;
  const [short, long] = [card("rule.a", "较长", lines(250)), card("rule.b", "很长", lines(900))];
  const { chat, memory } = await open({ ...short, ...long });
  assert.match(await resultOf(chat, recall("rule.a")), /结尾/);
  assert.match(await failureOf(chat, record("很长", { id: "rule.b" })), /太长/);
  assert.equal(memory.read(fileOf("rule.b")), long[fileOf("rule.b")]);
});
