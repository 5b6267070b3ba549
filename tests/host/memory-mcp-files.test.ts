// `makelore-memory mcp` and its cards: other writers, secrets, damage and crashes.

import assert from "node:assert/strict";
import { mkdirSync, readdirSync, renameSync, rmSync, statSync, utimesSync, watch } from "node:fs";
import { test } from "node:test";
import { expect } from "@playwright/test";
import { contentsOf } from "./support/files.ts";
import { card, cardText, fileOf, GAME, Memory } from "./support/memory.ts";
import { edge, type Json, type LoggedCall, Server, textsOf } from "./support/memory-mcp.ts";

test("four servers patch one node 100 times each, and all 400 changes survive", async () => {
  const memory = Memory.with();
  await using servers = new AsyncDisposableStack();
  const first = servers.use(await Server.withLibrary(memory));
  const all = [first];
  while (all.length < 4) all.push(servers.use(await Server.start(memory)));
  const wanted: Json = {};
  await Promise.all(
    all.map(async (server, writer) => {
      for (let n = 0; n < 100; n++) {
        const metadata_patch = { [`w${writer}_${n}`]: n };
        Object.assign(wanted, metadata_patch);
        await server.call("lore_update_node", { id: "loan", metadata_patch });
      }
    }),
  );
  assert.equal(Object.keys(wanted).length, 400);
  assert.equal((await first.items("lore_history", { id: "loan", limit: 999 })).length, 400);
  for (const server of all) assert.deepEqual((await server.get("loan")).node.metadata, wanted);
  memory.ok("rebuild", "--full");
  assert.deepEqual((await first.get("loan")).node.metadata, wanted);
});

test("of two servers that add one id at once, one is refused", async () => {
  const memory = Memory.with();
  await using one = await Server.start(memory);
  await using other = await Server.start(memory);
  for (let n = 0; n < 20; n++) {
    const id = `race-${n}`;
    const [flow, rule] = await Promise.all([
      one.reply("lore_add_node", { id, type: "flow", title: "甲" }),
      other.reply("lore_add_node", { id, type: "rule", title: "乙" }),
    ]);
    assert.notEqual(Boolean(flow.isError), Boolean(rule.isError));
    assert.equal((await one.get(id)).node.title, flow.isError ? "乙" : "甲");
  }
});

test("the very next call sees a card that was edited, added, moved or removed", async () => {
  const memory = Memory.with(GAME);
  await using server = await Server.start(memory);
  for (let round = 10; round < 40; round++) {
    // Each text is as long as the one before.
    memory.put(card("module.board", "棋盘", `第${round}版`));
    assert.equal((await server.get("module.board")).node.body, `第${round}版`);
  }
  memory.put({ ".pmem/新 目录/深/音效.md": cardText("module.sound", "音效", "蜂鸣") });
  assert.deepEqual(await server.found("蜂鸣"), ["module.sound"]);
  renameSync(memory.path(".pmem/新 目录"), memory.path(".pmem/搬 家"));
  memory.put({ ".pmem/搬 家/深/音效.md": cardText("module.sound", "音效", "鼓点") });
  assert.deepEqual(await server.found("鼓点"), ["module.sound"]);
  memory.put({ ".pmem/搬 家/深/音效.md": cardText("module.sound", "音效", "铃声") });
  assert.deepEqual(await server.found("铃声"), ["module.sound"]);
  rmSync(memory.path(".pmem/搬 家"), { recursive: true });
  assert.deepEqual(await server.found("铃声"), []);
});

test("an edit that keeps a card's size and time is seen", async () => {
  const memory = Memory.with(card("module.board", "棋盘", "红色"));
  const path = memory.path(fileOf("module.board"));
  const longAgo = new Date("2020-01-01");
  utimesSync(path, longAgo, longAgo);
  await using server = await Server.start(memory);
  assert.deepEqual(await server.found("红色"), ["module.board"]);
  memory.put(card("module.board", "棋盘", "蓝色"));
  utimesSync(path, longAgo, longAgo);
  assert.deepEqual(await server.found("蓝色"), ["module.board"]);
});

test("an update keeps what a person wrote since the last call, and reading writes nothing", async () => {
  const memory = Memory.with(card("module.board", "棋盘"));
  await using server = await Server.start(memory);
  await server.get("module.board");
  const text = cardText("module.board", "棋盘", "手写的正文", "# 注释", "owner: 小明");
  const file = fileOf("module.board");
  memory.put({ [file]: `\uFEFF${text.replaceAll("\n", "\r\n")}` });
  const { ino, mtimeMs } = statSync(memory.path(file));
  await server.call("lore_audit");
  expect(statSync(memory.path(file))).toMatchObject({ ino, mtimeMs });

  await server.call("lore_update_node", { id: "module.board", status: "draft" });
  const saved = memory.read(file);
  assert.match(saved, /^\uFEFF---\r\n[\s\S]*# 注释\r\nowner: 小明\r\n[\s\S]*手写的正文\r\n$/);
  assert.match(saved, /^status: draft\r$/m);
  assert.doesNotMatch(saved, /[^\r]\n/);
});

test("a secret card is in no reply of any tool, and cannot be changed", async () => {
  const memory = Memory.with();
  await using server = await Server.withLibrary(memory);
  const id = "vault-door";
  const secret = { id, type: "flow", title: "金库", body: "口令是芝麻开门" };
  await server.call("lore_add_node", { ...secret, metadata: { tags: ["前台"] } });
  const edges = [`${id} implements borrow`, `borrow-by-scan triggers ${id}`].map(edge);
  await server.call("lore_add_edges", { edges });
  const file = ".pmem/flows/vault-door.md";
  memory.put({ [file]: memory.read(file).replace("---\n", "---\nsensitivity: secret\n") });
  const hidden = memory.read(file);

  const calls: [string, Json][] = [
    ["lore_schema", {}],
    ["lore_audit", {}],
    ["lore_stats", {}],
    ["lore_list", { include_body: true }],
    ["lore_list", { tag: "前台" }],
    ["lore_find_variants", { capability_id: "borrow" }],
    ["lore_history", { id }],
    ["lore_export_markdown", { out_dir: "导出" }],
    ...[id, `flow.${id}`, "borrow", "borrow-by-scan"].flatMap((id): [string, Json][] => [
      ["lore_get_node", { id }],
      ["lore_traverse", { from_id: id }],
    ]),
    ...[id, "金库", "芝麻", "前台", "借书"].map((text_or_id): [string, Json] => [
      "lore_query",
      { text_or_id, depth: 3 },
    ]),
    ...["json", "compact", "paths", "pack"].flatMap((format): [string, Json][] => [
      ["pmem_recall", { format }],
      ...[id, "金库", "芝麻", "借书"].map((query): [string, Json] => [
        "pmem_ask",
        { query, format },
      ]),
    ]),
    ["lore_update_node", { id, status: "draft" }],
    ["lore_update_node", { id, metadata_patch: { sensitivity: null } }],
    ["lore_update_node", { id: "borrow-by-scan", status: "draft" }],
    ["lore_add_node", { id, type: "flow", title: "同名", return_mode: "full" }],
    ["lore_add_nodes", { nodes: [{ id, type: "flow", title: "同名" }], return_mode: "full" }],
    ["lore_add_edge", edge(`${id} part_of library`)],
    ["lore_add_edges", { edges: [edge(`${id} triggers book-lent`)] }],
    ["lore_remove_edge", edge(`${id} implements borrow`)],
    ["lore_delete_node", { id }],
  ];
  assert.deepEqual(
    new Set(calls.map(([tool]) => tool)),
    new Set(server.tools.map(({ name }) => name)),
  );
  const marks = [id, "金库", "口令", "芝麻"];
  const leaks: string[] = [];
  for (const [tool, args] of calls) {
    const [asked, said] = [args, await server.reply(tool, args)].map((it) => JSON.stringify(it));
    // A reply may repeat what the call itself said.
    const leaked = marks.filter((mark) => said?.includes(mark) && !asked?.includes(mark));
    if (leaked.length > 0) leaks.push(`${tool} ${asked}: ${leaked}`);
  }
  assert.deepEqual(leaks, []);
  assert.doesNotMatch(JSON.stringify(contentsOf(memory.path("导出"))), new RegExp(marks.join("|")));
  assert.equal(memory.read(file), hidden);
  assert.deepEqual(await server.found(id), []);
  assert.deepEqual(await server.call("lore_query", { text_or_id: id }), { nodes: [], edges: [] });

  memory.put({ [file]: hidden.replace("sensitivity: secret\n", "") });
  const { node, incoming } = await server.get(id);
  expect([node, incoming]).toMatchObject([secret, [{ from_id: "borrow-by-scan" }]]);
});

function checkReported(name: string, text: string, line: number): void {
  test(`every reply reports ${name}, until it is mended`, async () => {
    const memory = Memory.with(GAME);
    await using server = await Server.start(memory);
    const file = ".pmem/tasks/坏 卡片.md";
    const calls: [string, Json][] = [
      ["lore_get_node", { id: "module.score" }],
      ["lore_list", { type: "decision" }],
      ["pmem_ask", { query: "撞墙" }],
    ];
    const notes = async (): Promise<string[][]> =>
      Promise.all(calls.map(async (call) => textsOf(await server.reply(...call)).slice(1)));
    assert.deepEqual(await notes(), [[], [], []]);
    memory.put({ [file]: text });
    const note = [expect.stringContaining(`${file}:${line}`)];
    expect(await notes()).toEqual([note, note, note]);
    assert.deepEqual(await server.found("撞墙"), ["module.score"]);
    assert.equal(memory.read(file), text);
    memory.put({ [file]: cardText("task.mended", "修好了") });
    assert.deepEqual(await notes(), [[], [], []]);
  });
}

checkReported("front matter that never ends", "---\nid: task.a\ntype: task\n\n# 标题\n", 1);
checkReported(
  "a conflict marker",
  cardText("task.a", "标题", "<<<<<<< HEAD\n甲\n=======\n乙\n>>>>>>> other"),
  8,
);
checkReported("an id that two cards have", cardText("feature.rank", "另一个排行榜"), 2);

function checkHistoryKept(name: string, upset: (memory: Memory) => void): void {
  test(`history and cards outlast ${name}`, async () => {
    const memory = Memory.with();
    let before: [LoggedCall[], unknown[]];
    {
      await using server = await Server.withLibrary(memory);
      await server.call("lore_update_node", { id: "loan", status: "archived" });
      await server.call("lore_update_node", { id: "loan", title: "旧记录" });
      before = [
        await server.items<LoggedCall>("lore_history", { id: "loan" }),
        await server.items("lore_list", { include_body: true }),
      ];
    }
    assert.equal(before[0].length, 2);
    upset(memory);
    await using server = await Server.start(memory);
    const history = await server.items("lore_history", { id: "loan" });
    assert.deepEqual(
      [history.slice(-2), await server.items("lore_list", { include_body: true })],
      before,
    );
  });
}

function removeIndex(memory: Memory): void {
  const names = readdirSync(memory.path(".pmem/.local")).filter((name) => /^index/.test(name));
  assert.notDeepEqual(names, []);
  for (const name of names) rmSync(memory.path(`.pmem/.local/${name}`), { recursive: true });
}

checkHistoryKept("a full rebuild", (memory) => memory.ok("rebuild", "--full"));
checkHistoryKept("the removal of the index", removeIndex);
checkHistoryKept("an index that is no database", (memory) => {
  const name = readdirSync(memory.path(".pmem/.local")).find((name) => /^index.*db$/.test(name));
  removeIndex(memory);
  memory.put({ [`.pmem/.local/${name}`]: "乱码".repeat(2000) });
});

test("a running server outlasts the removal of its index", async () => {
  const memory = Memory.with();
  await using server = await Server.withLibrary(memory);
  removeIndex(memory);
  await server.call("lore_update_node", { id: "loan", body: "保留三年" });
  assert.deepEqual(memory.found("三年"), ["entity.loan"]);
  memory.put(card("task.stocktake", "盘点"));
  assert.deepEqual(memory.found("盘点"), ["task.stocktake"]);
  assert.deepEqual(await server.found("盘点"), ["task.stocktake"]);
});

test("a batch whose last card cannot be written stores none", async () => {
  const memory = Memory.with({ ".pmem/rules": "一个文件，占了目录的位置" });
  await using server = await Server.start(memory);
  const nodes = ["flow", "module", "rule"].map((type) => ({ id: `a-${type}`, type, title: "甲" }));
  await server.refusal("lore_add_nodes", { nodes });
  assert.deepEqual(await server.ids(), []);
  await server.call("lore_add_nodes", { nodes: nodes.slice(0, 2) });
  assert.deepEqual(await server.ids(), ["a-flow", "a-module"]);
});

const BATCH = Array.from({ length: 1000 }, (_, n) => ({
  id: `step-${n}`,
  type: "flow",
  title: `第 ${n} 步`,
}));

/** Kills the server when a call begins to change the cards of flows. */
async function killDuring(memory: Memory, tool: string, args: Json): Promise<void> {
  await using server = await Server.start(memory);
  const folder = memory.path(".pmem/flows");
  mkdirSync(folder, { recursive: true });
  const touched = Promise.withResolvers<void>();
  const watcher = watch(folder, (_, name) => name?.endsWith(".md") && touched.resolve());
  const answered = server.call(tool, args);
  try {
    await Promise.race([touched.promise, answered]);
    await server.kill();
  } finally {
    watcher.close();
  }
}

const flowsIn = (memory: Memory): [string, string][] =>
  Object.entries(contentsOf(memory.path(".pmem/flows")));

function assertAllOrNone(count: number): void {
  assert.ok(count === 0 || count === BATCH.length, `${count} of ${BATCH.length} were stored`);
}

test("a server killed while it writes a batch of nodes leaves all or none", async (t) => {
  const memory = Memory.with();
  await killDuring(memory, "lore_add_nodes", { nodes: BATCH });
  t.diagnostic(`${flowsIn(memory).length} of ${BATCH.length} files when it was killed`);
  await using server = await Server.start(memory);
  const stored = (await server.ids()).length;
  assertAllOrNone(stored);
  assert.equal(flowsIn(memory).length, stored);
  await server.call("lore_add_node", { id: "later", type: "rule", title: "之后" });
});

test("a server killed while it writes a batch of edges leaves all or none", async (t) => {
  const memory = Memory.with();
  // This one runs throughout, and must not be left with half either.
  await using server = await Server.start(memory);
  const nodes = [...BATCH, { id: "whole", type: "module", title: "整体" }];
  await server.call("lore_add_nodes", { nodes });
  const edges = BATCH.map(({ id }) => edge(`${id} part_of whole`));
  await killDuring(memory, "lore_add_edges", { edges });
  const linked = (): number => flowsIn(memory).filter(([, text]) => /^part_of/m.test(text)).length;
  t.diagnostic(`${linked()} of ${BATCH.length} files when it was killed`);
  const stored = (await server.get("whole")).incoming.length;
  assertAllOrNone(stored);
  assert.deepEqual([flowsIn(memory).length, linked()], [BATCH.length, stored]);
});
