// A configuration that ran Lore as `mcp --db .lore/lore.db`, with only its command changed.

import assert from "node:assert/strict";
import { cpSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { test } from "node:test";
import { expect } from "@playwright/test";
import { contentsOf } from "./support/files.ts";
import { Memory } from "./support/memory.ts";
import { type LoreEdge, type LoreNode, Server, wordsOf } from "./support/memory-mcp.ts";

const DB = ".lore/lore.db";
const [MONDAY, FRIDAY] = ["2026-03-02T08:00:00+00:00", "2026-03-06T16:30:05+00:00"];

/** As Lore's first version made them, before its log had latencies. */
const TABLES = `
  CREATE TABLE nodes (id TEXT PRIMARY KEY, type, title, body, status, metadata_json, created_at, updated_at);
  CREATE TABLE edges (from_id, to_id, relation, metadata_json, created_at, PRIMARY KEY (from_id, to_id, relation));
  CREATE TABLE audit_log (id INTEGER PRIMARY KEY, timestamp, tool, op, node_id, input_bytes, output_bytes, error);`;

const PLAIN = {
  body: null,
  status: "active",
  created_at: MONDAY,
  updated_at: FRIDAY,
  metadata: {},
};
const CANTEEN: LoreNode = { ...PLAIN, id: "canteen", type: "module", title: "食堂" };
const TOP_UP: LoreNode = {
  ...PLAIN,
  id: "top-up",
  type: "flow",
  title: "饭卡充值: 微信",
  body: "到账之后才能消费。\n\n# 注意\n\n一次最多五百元。",
  status: "deprecated",
  metadata: { source: "scan", source_ref: "src/card.py:40", tags: ["钱"], owner: { 班级: 3 } },
};
const LINK: LoreEdge = {
  from_id: "top-up",
  to_id: "canteen",
  relation: "part_of",
  created_at: FRIDAY,
  metadata: { why: "同一个账户" },
};

function create(path: string): DatabaseSync {
  mkdirSync(dirname(path), { recursive: true });
  const db = new DatabaseSync(path);
  db.exec(`PRAGMA journal_mode = WAL; ${TABLES}`);
  return db;
}

function insert(db: DatabaseSync, table: "nodes" | "edges", item: LoreNode | LoreEdge): void {
  const { metadata, ...fields } = item;
  const row = { ...fields, metadata_json: JSON.stringify(metadata) };
  const columns = Object.keys(row);
  db.prepare(`INSERT INTO ${table} (${columns}) VALUES (:${columns.join(", :")})`).run(row);
}

function withLore(path = DB): Memory {
  const memory = new Memory();
  using db = create(memory.path(path));
  insert(db, "nodes", CANTEEN);
  insert(db, "nodes", TOP_UP);
  insert(db, "edges", LINK);
  const log =
    "INSERT INTO audit_log VALUES (1, ?, 'lore_add_node', 'create', 'top-up', 90, 40, NULL)";
  db.prepare(log).run(MONDAY);
  return memory;
}

for (const path of [DB, ".dt/graph.db"]) {
  test(`serves all that ${path} held, and leaves its folder as it was`, async () => {
    const memory = withLore(path);
    const folder = (): object => contentsOf(memory.path(dirname(path)), "latin1");
    const before = folder();
    await using server = await Server.start(memory, ["--db", path]);
    expect(await server.items("lore_history", { id: "top-up" })).toMatchObject([
      { timestamp: MONDAY, tool: "lore_add_node", op: "create", input_bytes: 90, error: null },
    ]);
    assert.deepEqual(await server.get("top-up"), { node: TOP_UP, outgoing: [LINK], incoming: [] });
    assert.deepEqual(await server.items("lore_list", { include_body: true }), [TOP_UP, CANTEEN]);
    await server.call("lore_update_node", { id: "canteen", body: "二楼" });
    assert.deepEqual(memory.found("二楼"), ["module.canteen"]);
    assert.deepEqual(folder(), before);
  });
}

test("the database is imported once, so later changes stay", async () => {
  const memory = withLore();
  {
    await using server = await Server.start(memory, ["--db", DB]);
    await server.call("lore_delete_node", { id: "top-up" });
    await server.call("lore_update_node", { id: "canteen", title: "新食堂" });
  }
  await using server = await Server.start(memory, ["--db", DB]);
  expect(await server.items("lore_list")).toMatchObject([{ id: "canteen", title: "新食堂" }]);
  expect(await server.items("lore_history", { id: "top-up" })).toMatchObject([
    { op: "delete" },
    { op: "create" },
  ]);
});

test("a clone of the project does not import the database again", async () => {
  const memory = withLore();
  await using server = await Server.start(memory, ["--db", DB]);
  await server.call("lore_delete_node", { id: "top-up" });
  memory.commit();
  const clone = new Memory();
  clone.git("clone", "-q", memory.folder, ".");
  await using other = await Server.start(clone, ["--db", DB]);
  assert.deepEqual(await other.ids(), ["canteen"]);
});

test("two servers that start together import it once", async () => {
  const memory = withLore();
  await using one = await Server.start(memory, ["--db", DB]);
  await using other = await Server.start(memory, ["--db", DB]);
  const both = ["top-up", "canteen"];
  assert.deepEqual(await Promise.all([one.ids(), other.ids()]), [both, both]);
  assert.equal((await one.items("lore_history", { id: "top-up" })).length, 1);
});

test("started elsewhere, it keeps its cards beside the database", async () => {
  const memory = withLore();
  await using server = await Server.start(memory, ["--db", memory.path(DB)], memory.home);
  assert.deepEqual(await server.ids(), ["top-up", "canteen"]);
  assert.match(memory.read(".pmem/modules/canteen.md"), /^# 食堂$/m);
});

for (const state of ["is running", "crashed"]) {
  test(`rows that are only in the WAL of a Lore that ${state} are imported`, async () => {
    const memory = new Memory();
    const live = state === "crashed" ? join(memory.home, "lore.db") : memory.path(DB);
    using db = create(live);
    insert(db, "nodes", CANTEEN);
    db.exec("PRAGMA wal_checkpoint(TRUNCATE)");
    insert(db, "nodes", TOP_UP);
    insert(db, "edges", LINK);
    if (state === "crashed") {
      for (const end of ["", "-wal"]) cpSync(live + end, memory.path(DB + end));
    }
    const bytes = (): Buffer[] => ["", "-wal"].map((end) => readFileSync(memory.path(DB + end)));
    const before = bytes();
    assert.deepEqual(
      before.map((file) => file.includes("top-up")),
      [false, true],
    );
    await using server = await Server.start(memory, ["--db", DB]);
    assert.deepEqual(wordsOf((await server.get("canteen")).incoming), ["top-up part_of canteen"]);
    assert.deepEqual(bytes(), before);
  });
}

test("with no database yet it starts empty, as Lore did", async () => {
  const memory = new Memory();
  await using server = await Server.start(memory, ["--db", DB]);
  await server.call("lore_add_node", { id: "canteen", type: "module", title: "食堂" });
  assert.deepEqual(memory.found("食堂"), ["module.canteen"]);
});

test("a damaged database is named in a refusal, and imported once it is restored", async () => {
  const memory = withLore();
  const whole = readFileSync(memory.path(DB));
  memory.put({ [DB]: "这不是数据库".repeat(100) });
  await using server = await Server.start(memory, ["--db", DB]);
  expect(await server.reply("lore_list")).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining("lore.db") }],
  });
  memory.put({ [DB]: whole });
  assert.deepEqual(await server.ids(), ["top-up", "canteen"]);
});

test("a node that was renamed does not come back with the next import", () => {
  const memory = withLore();
  memory.ok("import-lore", DB);
  memory.ok("rename", "top-up", "recharge");
  const before = memory.truth();
  assert.match(memory.ok("import-lore", DB), /改名或删除/);
  assert.deepEqual(memory.truth(), before);
});
