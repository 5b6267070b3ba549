// Each tool of `makelore-memory mcp`, and what it refuses.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { after, test } from "node:test";
import { expect } from "@playwright/test";
import { type Asked, card, GAME, Memory, type Recalled } from "./support/memory.ts";
import {
  EDGES,
  edge,
  type Graph,
  idsOf,
  type Json,
  type LoggedCall,
  type LoreEdge,
  type LoreNode,
  NODES,
  Server,
  textsOf,
  wordsOf,
} from "./support/memory-mcp.ts";

const TIME = expect.stringMatching(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\+00:00$/);
const TIMES = { created_at: TIME, updated_at: TIME };
const SOURCED = { source: "user_stated", confidence: "high", source_ref: "src/a.js:3" };

/** For the tests that change nothing. */
const library = await Server.withLibrary(Memory.with());
after(() => library[Symbol.asyncDispose]());

test("offers Lore's 17 tools and pmem's two, each with a description", () => {
  const lore = `add_edge add_edges add_node add_nodes audit delete_node export_markdown
    find_variants get_node history list query remove_edge schema stats traverse update_node`;
  assert.deepEqual(library.tools.map(({ name }) => name).sort(), [
    ...lore.split(/\s+/).map((name) => `lore_${name}`),
    "pmem_ask",
    "pmem_recall",
  ]);
  assert.deepEqual(
    library.tools.filter(({ description }) => !description),
    [],
  );
});

test("an object is also one text block, and a list is one for each item", async () => {
  const object = await library.reply("lore_get_node", { id: "loan" });
  const list = await library.reply("lore_list", { type: "flow" });
  const parsed = (texts: string[]): unknown[] => texts.map((text) => JSON.parse(text));
  assert.deepEqual(parsed(textsOf(object)), [object.structuredContent]);
  assert.deepEqual({ result: parsed(textsOf(list)) }, list.structuredContent);
});

test("the first node makes the memory of a folder that has none, as a card", async () => {
  const memory = new Memory();
  await using server = await Server.start(memory);
  assert.deepEqual(await server.ids(), []);
  const node = { id: "shelf", type: "module", title: "书架", metadata: SOURCED };
  assert.deepEqual(await server.call("lore_add_node", node), {
    id: "shelf",
    type: "module",
    status: "active",
    warnings: [],
  });
  const [match] = memory.json<Asked>("ask", "书架").matched;
  assert.equal(match?.id, "module.shelf");
  assert.match(memory.read(match.file), /^# 书架$/m);
  assert.deepEqual(await server.get("module.shelf"), await server.get("shelf"));
});

function checkKept(name: string, fields: Json): void {
  test(`a node is read back as it was given: ${name}`, async () => {
    const memory = Memory.with();
    const node = { id: "kept", type: "entity", title: "标题", body: null, metadata: {}, ...fields };
    const whole = { ...node, status: "active", ...TIMES };
    {
      await using server = await Server.start(memory);
      const added = await server.call("lore_add_node", { ...node, return_mode: "full" });
      expect(added).toEqual({ ...whole, warnings: expect.any(Array) });
    }
    memory.ok("rebuild", "--full");
    await using server = await Server.start(memory);
    expect((await server.get(node.id)).node).toEqual(whole);
  });
}

checkKept("an id with an accent", { id: "café-2" });
checkKept("a title of YAML's signs", { title: `a: b #c "d" 'e' [f], {g} \\ 😀` });
checkKept("a body like a card", { body: "# 另一个标题\n\n---\nid: module.other\n---\n\n- 末尾" });
checkKept("tags with signs", { metadata: { tags: ["a, b", "[c]", "1", "是: 否", '"q"'] } });
checkKept("metadata of every shape", {
  metadata: { ...SOURCED, n: 1.5, no: false, text: "1", lines: "一\n二", deep: { a: [1, null] } },
});
checkKept("metadata named like a card's keys", {
  metadata: { id: "x", type: "y", status: "z", title: "t", depends_on: ["u"], "a: b": 1 },
});

test("warns of what a node lacks, and stores it all the same", async () => {
  await using server = await Server.start(Memory.with());
  const nodes = [
    { id: "thin", type: "flow", title: "短", body: "字".repeat(79), metadata: SOURCED },
    { id: "thick", type: "flow", title: "长", body: "字".repeat(80), metadata: SOURCED },
    { id: "alone", type: "rule", title: "孤立", metadata: SOURCED },
    { id: "bare", type: "module", title: "没有来源" },
  ];
  const added = await server.items<{ warnings: string[] }>("lore_add_nodes", { nodes });
  assert.deepEqual(
    added.map(({ warnings }) => warnings.map((warning) => warning.split(": ")[0])),
    [["body_thin"], [], ["orphan"], ["missing_source", "missing_confidence", "missing_source_ref"]],
  );
  assert.deepEqual(await server.ids(), ["thick", "thin", "bare", "alone"]);
});

test("an update changes the fields that it names", async () => {
  await using server = await Server.withLibrary(Memory.with());
  const id = "borrow-by-scan";
  const { node, outgoing } = await server.get(id);
  let expected: Json = { ...node, updated_at: TIME };
  const check = async (args: Json, changes: Json = args): Promise<void> => {
    expected = { ...expected, ...changes };
    expect(await server.call("lore_update_node", { id, ...args })).toEqual(expected);
    expect(await server.get(id)).toEqual({ node: expected, outgoing, incoming: [] });
  };
  await check({ title: "自助借书", body: null }, { title: "自助借书" });
  await check({ body: "刷脸。", status: "deprecated" });
  await check(
    { metadata_patch: { confidence: null, tags: ["自助"], replaced_by: "borrow-at-desk" } },
    {
      metadata: {
        source: "user_stated",
        source_ref: "src/借 书.js:12",
        tags: ["自助"],
        replaced_by: "borrow-at-desk",
      },
    },
  );
  await check({ metadata: { source: "manual" } });
  assert.deepEqual(await server.found("刷脸"), ["flow.borrow-by-scan"]);
  assert.deepEqual(await server.found("条码"), []);
});

test("deleting a node takes its edges in both directions", async () => {
  await using server = await Server.withLibrary(Memory.with());
  const remove = (id: string) => server.call("lore_delete_node", { id });
  expect(await remove("borrow")).toEqual({
    deleted: true,
    edges_lost: 3,
    warning: expect.any(String),
  });
  assert.deepEqual(await remove("borrow"), { deleted: false, edges_lost: 0 });
  assert.deepEqual(await remove("lost-cards"), { deleted: true, edges_lost: 0 });
  expect(await server.get("borrow")).toEqual({ error: expect.stringContaining("borrow") });
  expect(await server.call("lore_audit")).toMatchObject({
    dangling_edges: [],
    nodes_total: NODES.length - 2,
    edges_total: EDGES.length - 3,
  });
});

test("an edge keeps its metadata, and takes it along when removed", async () => {
  await using server = await Server.withLibrary(Memory.with());
  const link = edge("lost-cards part_of library");
  const metadata = { why: "同一个柜台", weight: 2 };
  const added = await server.call<LoreEdge>("lore_add_edge", { ...link, metadata });
  expect(added).toEqual({ ...link, metadata, created_at: TIME });
  assert.deepEqual((await server.get("lost-cards")).outgoing, [added]);

  assert.deepEqual(await server.call("lore_remove_edge", link), { removed: true });
  assert.deepEqual(await server.call("lore_remove_edge", link), { removed: false });
  assert.deepEqual((await server.get("lost-cards")).outgoing, []);
  await server.call("lore_add_edge", link);
  expect((await server.get("lost-cards")).outgoing).toEqual([
    { ...link, metadata: {}, created_at: TIME },
  ]);
});

test("a node comes with its edges, unless they are declined", async () => {
  const { node, outgoing, incoming } = await library.get("five-books");
  assert.deepEqual(
    [wordsOf(outgoing), wordsOf(incoming)],
    [["five-books enforces loan"], ["loan-form validates five-books"]],
  );
  const args = { id: "five-books", include_edges: false };
  assert.deepEqual(await library.call("lore_get_node", args), { node });
});

function checkGraph(tool: string, args: Json, ids: string[]): void {
  test(`${tool} ${JSON.stringify(args)}`, async () => {
    const { nodes, edges } = await library.call<Graph>(tool, args);
    const isInside = (words: string): boolean =>
      ids.includes(edge(words).from_id) && ids.includes(edge(words).to_id);
    assert.deepEqual([idsOf(nodes), wordsOf(edges)], [ids, EDGES.filter(isInside)]);
  });
}

const checkQuery = (text_or_id: string, depth: number | undefined, ids: string[]): void =>
  checkGraph("lore_query", { text_or_id, depth }, ids);

checkQuery("borrow", 0, ["borrow"]);
checkQuery("借书", 0, ["borrow", "borrow-by-scan"]);
checkQuery("THE DESK", 0, ["borrow-at-desk"]);
checkQuery("前台", 0, ["borrow", "loan-form"]);
checkQuery("逾期", 0, ["borrow-by-scan"]);
checkQuery("loan", undefined, ["loan", "five-books"]);
checkQuery("loan", 2, ["loan", "loan-form", "five-books"]);
checkQuery("食堂", 1, []);
checkQuery("%", 0, []);
checkGraph("lore_traverse", { from_id: "borrow" }, ["borrow", "no-fines", "library"]);
checkGraph("lore_traverse", { from_id: "borrow", max_depth: 1 }, ["borrow", "library"]);
checkGraph("lore_traverse", { from_id: "borrow-by-scan", relations: ["triggers"] }, [
  "book-lent",
  "borrow-by-scan",
]);
checkGraph("lore_traverse", { from_id: "nowhere" }, []);

test("an answer too large for a model is cut, and says so", async () => {
  await using server = await Server.start(Memory.with());
  const nodes = Array.from({ length: 100 }, (_, n) => ({
    id: `part-${n}`,
    type: "module",
    title: `章节 ${n}`,
    body: "很长的正文。".repeat(100),
  }));
  await server.call("lore_add_nodes", { nodes });
  const edges = nodes.slice(1).map(({ id }) => edge(`part-0 depends_on ${id}`));
  await server.call("lore_add_edges", { edges });
  for (const graph of [
    await server.call<Graph>("lore_query", { text_or_id: "章节" }),
    await server.call<Graph>("lore_traverse", { from_id: "part-0" }),
  ]) {
    const ids = idsOf(graph.nodes);
    assert.equal(graph._truncated, true);
    assert.ok(ids.length > 0 && ids.length < nodes.length, `${ids.length} nodes`);
    expect(ids).toEqual(expect.arrayContaining(graph.edges.flatMap((e) => [e.from_id, e.to_id])));
  }
});

test("lists by type, status and tag, with bodies on request", async () => {
  assert.deepEqual(await library.items("lore_list", { type: "flow", status: "active" }), [
    { id: "borrow-by-scan", type: "flow", title: "扫码借书", status: "active" },
  ]);
  assert.deepEqual(await library.ids({ tag: "前台" }), ["borrow", "loan-form"]);
  assert.deepEqual(await library.ids({ tag: "前" }), []);
  assert.deepEqual(await library.items("lore_list", { status: "draft", include_body: true }), [
    (await library.get("five-books")).node,
  ]);
});

test("the variants of a capability are the flows that implement it", async () => {
  const variants = async (capability_id: string): Promise<string[]> =>
    idsOf(await library.items("lore_find_variants", { capability_id }));
  assert.deepEqual(await variants("borrow"), ["borrow-at-desk", "borrow-by-scan"]);
  assert.deepEqual(await variants("lost-cards"), []);
});

test("the audit counts, and finds orphans, vague ids and cycles", async () => {
  await using server = await Server.withLibrary(Memory.with());
  await server.call("lore_add_node", { id: "overview", type: "module", title: "总览" });
  await server.call("lore_add_edge", edge("book-lent triggers borrow-by-scan"));
  const audit = await server.call<{ cycles_triggers: string[][] }>("lore_audit");
  expect(audit).toEqual({
    orphans: ["lost-cards", "overview"],
    dangling_edges: [],
    invalid_ids: [],
    generic_ids: ["overview"],
    unknown_types: [],
    cycles_supersedes: [],
    cycles_depends_on: [],
    cycles_triggers: [expect.arrayContaining(["book-lent", "borrow-by-scan"])],
    nodes_total: 11,
    edges_total: 10,
    nodes_by_type: {
      ...{ capability: 2, decision: 1, entity: 1, event: 1 },
      ...{ flow: 2, form: 1, module: 2, rule: 1 },
    },
    nodes_by_status: { active: 9, draft: 1, superseded: 1 },
    edges_by_relation: {
      ...{ enforces: 1, implements: 2, part_of: 2, references: 1 },
      ...{ supersedes: 1, triggers: 2, validates: 1 },
    },
    last_mutation_at: TIME,
  });
});

test("history and stats count calls, refused ones too", async () => {
  await using server = await Server.start(Memory.with());
  const id = "shelf";
  await server.call("lore_add_node", { id, type: "module", title: "书架" });
  await server.call("lore_update_node", { id, title: "新书架" });
  await server.refusal("lore_update_node", { id, status: "gone" });
  expect(await server.call("lore_stats")).toMatchObject({
    calls: 3,
    errors: 1,
    warnings_total: 3,
    by_tool: [
      { tool: "lore_update_node", calls: 2, errors: 1 },
      { tool: "lore_add_node", calls: 1, errors: 0 },
    ],
  });
  const since = "2999-01-01T00:00:00+00:00";
  expect(await server.call("lore_stats", { since })).toMatchObject({ since, calls: 0 });
  expect(await server.items<LoggedCall>("lore_history", { id })).toMatchObject([
    { timestamp: TIME, tool: "lore_update_node", op: "update", error: expect.any(String) },
    { tool: "lore_update_node", op: "update", error: null },
    { tool: "lore_add_node", op: "create", error: null },
  ]);
  assert.equal((await server.items("lore_history", { id, limit: 1 })).length, 1);
});

test("exports a file for each node, in a folder for each type", async () => {
  const memory = Memory.with();
  await using server = await Server.withLibrary(memory);
  const out_dir = "导 出";
  assert.deepEqual(await server.call("lore_export_markdown", { out_dir }), { count: 10, out_dir });
  assert.deepEqual(
    readdirSync(memory.path(out_dir), { recursive: true, encoding: "utf8" })
      .filter((path) => path.endsWith(".md"))
      .sort(),
    NODES.map(({ id, type }) => `${type}/${id}.md`).sort(),
  );
  assert.match(
    memory.read(`${out_dir}/form/loan-form.md`),
    /^---\nid: loan-form\ntype: form\ntitle: "登记表"\nstatus: active\nvalidates: \[five-books\]\ntags: \[前台, paper\]\n---\n\n# 登记表\n/,
  );
});

test("edges are accepted for just the pairs that the schema gives", async () => {
  await using server = await Server.start(Memory.with());
  const { node_types, relations, allowed_pairs } = await server.call<{
    node_types: string[];
    relations: string[];
    allowed_pairs: Record<string, string[]>;
  }>("lore_schema");
  assert.deepEqual([node_types.length, relations.length], [8, 9]);
  const nodes = node_types.flatMap((type) =>
    ["a", "b"].map((end) => ({ id: `${type}-${end}`, type, title: type })),
  );
  await server.call("lore_add_nodes", { nodes });
  const accepted: Record<string, string[]> = {};
  for (const [from, to] of node_types.flatMap((from) => node_types.map((to) => [from, to]))) {
    const pair = `${from}->${to}`;
    for (const relation of relations) {
      const reply = await server.reply("lore_add_edge", edge(`${from}-a ${relation} ${to}-b`));
      if (!reply.isError) accepted[pair] = [...(accepted[pair] ?? []), relation];
    }
  }
  assert.deepEqual(accepted, allowed_pairs);
});

test("pmem's tools answer as its commands do", async () => {
  const memory = Memory.with(GAME);
  await using server = await Server.start(memory);
  const recalled = await server.call<Recalled>("pmem_recall");
  expect(recalled).toMatchObject({ project: "贪吃蛇", focus: "排行榜", next: "给排行榜分页" });
  assert.deepEqual(recalled, memory.recall());
  const asked = await server.call<Asked>("pmem_ask", { query: "记分员" });
  expect(asked.matched[0]).toMatchObject({ id: "module.score", match_type: "alias" });
  assert.deepEqual(asked, memory.json("ask", "记分员"));
  const [paths] = textsOf(await server.reply("pmem_ask", { query: "记分员", format: "paths" }));
  assert.equal(paths?.trim(), memory.ok("ask", "记分员", "-f", "paths").trim());
  const [compact] = textsOf(await server.reply("pmem_recall", { format: "compact" }));
  assert.equal(compact?.trim(), memory.ok("recall", "-f", "compact").trim());
});

test("pmem_ask keeps to a limit and to a budget", async () => {
  const cards = Array.from({ length: 30 }, (_, n) => card(`task.t${n}`, `作业 ${n}`, "背诵课文。"));
  await using server = await Server.start(Memory.with(...cards));
  const count = async (args: Json): Promise<number> =>
    (await server.call<Asked>("pmem_ask", { query: "课文", ...args })).matched.length;
  assert.equal(await count({ limit: 3 }), 3);
  assert.equal(await count({ limit: 30, budget: 20_000 }), 30);
  const fitted = await count({ limit: 30, budget: 400 });
  assert.ok(fitted > 0 && fitted < 30, `${fitted} matches`);
});

test("Lore's tools see pmem's cards, with statuses that Lore knows", async () => {
  const memory = Memory.with(
    GAME,
    card("module.menu", "菜单", "", "status: designing"),
    card("module.sound", "音效", "", "status: blocked"),
  );
  await using server = await Server.start(memory);
  const modules = await server.items<LoreNode>("lore_list", { type: "module" });
  assert.deepEqual(
    modules.map(({ title, status }) => `${title} ${status}`),
    ["棋盘 active", "菜单 draft", "计分模块 active", "音效 active"],
  );
  assert.equal((await server.get("module.score")).node.body, "吃到食物加十分，撞墙就结束。");
  await server.call("lore_update_node", { id: "module.sound", title: "声音" });
  assert.match(memory.read(".pmem/modules/sound.md"), /^status: blocked$[\s\S]*^# 声音$/m);
});

/** `names` is what the message must mention, for the caller to know what to correct. */
function checkRefused(name: string, tool: string, args: Json, names = ""): void {
  test(`${tool} refuses ${name}`, async () => {
    expect(await library.refusal(tool, args)).toContain(names);
  });
}

const NEW = { id: "new-one", type: "flow", title: "新流程" };
const GOOD_EDGE = edge("lost-cards part_of library");

/** Alone, and as the last of a batch, whose first must then not be stored either. */
function checkBadNode(name: string, changes: Json, names?: string): void {
  const node = { ...NEW, ...changes };
  checkRefused(name, "lore_add_node", node, names);
  checkRefused(name, "lore_add_nodes", { nodes: [{ ...NEW, id: "good" }, node] }, names);
}

function checkBadEdge(name: string, words: string, names: string): void {
  checkRefused(name, "lore_add_edge", edge(words), names);
  checkRefused(name, "lore_add_edges", { edges: [GOOD_EDGE, edge(words)] }, names);
}

for (const id of ["", "借书", "Upper", "a--b", "-a", "a_b", "flow.a", "../a"]) {
  checkBadNode(`the id "${id}"`, { id }, id);
}
checkBadNode("an id that another type has", { id: "library" }, "library");
checkBadNode("a type of pmem's", { type: "task" }, "task");
checkBadNode("a status of pmem's", { status: "blocked" }, "blocked");
checkBadNode("a blank title", { title: " \t" });
checkBadNode("no title", { title: undefined }, "title");
checkBadNode("a number for a title", { title: 7 });
checkBadNode("an unknown source", { metadata: { source: "rumour" } }, "rumour");
checkBadNode("an unknown confidence", { metadata: { confidence: "sure" } }, "sure");
checkRefused("one id twice", "lore_add_nodes", { nodes: [NEW, { ...NEW, type: "rule" }] }, NEW.id);
checkBadEdge("a missing start", "nowhere part_of library", "nowhere");
checkBadEdge("a missing end", "borrow part_of nowhere", "nowhere");
checkBadEdge("an unknown relation", "borrow likes library", "likes");
checkBadEdge("a pair that is not allowed", "loan part_of library", "entity");
checkBadEdge("an edge that exists", "borrow part_of library", "borrow");
checkRefused("one edge twice", "lore_add_edges", { edges: [GOOD_EDGE, GOOD_EDGE] }, "lost-cards");
checkRefused("a missing node", "lore_update_node", { id: "nowhere", title: "新" }, "nowhere");
checkRefused("a blank title", "lore_update_node", { id: "loan", title: " " });
checkRefused("an unknown status", "lore_update_node", { id: "loan", status: "gone" }, "gone");
checkRefused("an unknown source", "lore_update_node", {
  id: "loan",
  title: "新",
  metadata_patch: { source: "rumour" },
});
checkRefused(
  "both forms of metadata",
  "lore_update_node",
  { id: "loan", metadata: { a: 1 }, metadata_patch: { b: 2 } },
  "metadata_patch",
);
checkRefused("no text", "lore_query", {}, "text_or_id");
checkRefused("no query", "pmem_ask", {}, "query");
checkRefused("an unknown format", "pmem_recall", { format: "xml" }, "xml");

test("an unknown tool is an error, and the server goes on", async () => {
  const reply = await library.reply("lore_guess").catch(() => ({ isError: true }));
  assert.equal(reply.isError, true);
  assert.equal((await library.ids()).length, NODES.length);
});

test("with --read-only it answers, refuses to write, and leaves no file", async () => {
  const memory = new Memory();
  memory.put(GAME);
  const listing = (): string[] => readdirSync(memory.folder, { recursive: true, encoding: "utf8" });
  const before = listing();
  await using server = await Server.start(memory, ["--read-only"]);
  assert.deepEqual(await server.found("撞墙"), ["module.score"]);
  await server.refusal("lore_add_node", NEW);
  await server.refusal("lore_export_markdown", { out_dir: "导出" });
  assert.deepEqual(listing(), before);
});
