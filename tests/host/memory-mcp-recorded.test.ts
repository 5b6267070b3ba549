// `makelore-memory mcp` against a recording of Lore and a retrieval set. Neither is in this
// repository: MAKELORE_MEMORY_FIXTURES names the folder that holds `lore-project` and `recall.json`.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import type { CallToolResult, Tool } from "@modelcontextprotocol/sdk/types.js";
import { expect } from "@playwright/test";
import { contentsOf } from "./support/files.ts";
import { type Asked, card, Memory } from "./support/memory.ts";
import { type Graph, idsOf, type Json, Server } from "./support/memory-mcp.ts";

const FOLDER = process.env.MAKELORE_MEMORY_FIXTURES ?? "";
const skip = FOLDER ? false : "MAKELORE_MEMORY_FIXTURES is not set";
if (skip) console.warn(`warning: Lore's recording and the retrieval set are skipped: ${skip}`);

const DB = ".lore/lore.db";
const EXPORT = ".lore/export";
const lore = (path: string): string => join(FOLDER, "lore-project", path);
const jsonAt = <Shape>(path: string): Shape => JSON.parse(readFileSync(path, "utf8"));

interface Recorded {
  tool: string;
  arguments: Json;
  isError: boolean;
  text_blocks: number;
  structuredContent?: Json;
}

const transcript = (): Recorded[] => jsonAt(lore("mcp-transcript.json"));

/** The defect that we correct: Lore never searches bodies, so it finds nothing for this word. */
const isBodySearch = (call: Recorded): boolean => call.arguments.text_or_id === "幂等";

const TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\+00:00$/;

/** What matches `recorded` but for Lore's wording, latencies, byte counts and, if asked, times. */
function like(recorded: unknown, times: "same times" | "any times", key = ""): unknown {
  if (Array.isArray(recorded)) return recorded.map((item) => like(item, times));
  if (typeof recorded === "number" && /_bytes$|^latency_ms$/.test(key)) return expect.any(Number);
  if (typeof recorded === "string") {
    if (times === "any times" && TIME.test(recorded)) return expect.stringMatching(TIME);
    if (!recorded.endsWith("<text>")) return recorded;
    return expect.stringMatching(new RegExp(`^${recorded.replace("<text>", "\\S")}`));
  }
  if (recorded === null || typeof recorded !== "object") return recorded;
  return Object.fromEntries(Object.entries(recorded).map(([k, v]) => [k, like(v, times, k)]));
}

function checkReply(
  reply: CallToolResult,
  call: Recorded,
  times: "same times" | "any times",
): void {
  const { isError = false, content, structuredContent } = reply;
  expect({ isError, text_blocks: content.length, structuredContent }).toEqual({
    isError: call.isError,
    text_blocks: call.text_blocks,
    structuredContent: like(call.structuredContent, times),
  });
}

test("the recorded exchange replays with equal results", { skip }, async (t) => {
  const memory = new Memory();
  await using server = await Server.start(memory, ["--db", DB]);
  const calls = transcript();
  assert.equal(calls.filter(isBodySearch).length, 1);
  for (const [index, call] of calls.entries()) {
    const reply = await server.reply(call.tool, call.arguments);
    if (isBodySearch(call)) {
      await t.test(`${index + 1}: corrected, Lore finds no word that is only in a body`, () => {
        assert.deepEqual(call.structuredContent, { nodes: [], edges: [] });
        expect(idsOf((reply.structuredContent as unknown as Graph).nodes)).toContain("pay-by-qr");
      });
    } else {
      await t.test(`${index + 1}: ${call.tool}`, () => checkReply(reply, call, "any times"));
    }
  }
  assert.deepEqual(contentsOf(memory.path(EXPORT)), contentsOf(lore(EXPORT)));
});

interface Schema {
  type?: string | string[];
  anyOf?: Schema[];
  items?: Schema;
  default?: unknown;
}

/** One spelling for the ways in which JSON Schema can say the same. */
function typesOf({ type, anyOf, items }: Schema): string[] {
  const own = [type ?? []]
    .flat()
    .map((name) => (name === "array" && items ? `${typesOf(items)}[]` : name));
  return [...own, ...(anyOf ?? []).flatMap(typesOf)].sort();
}

function signatureOf({
  name,
  inputSchema: { properties = {}, required = [] },
}: Tool): [string, Json] {
  const args = Object.entries(properties as Record<string, Schema>).map(([key, schema]) => [
    key,
    { types: typesOf(schema), isRequired: required.includes(key), default: schema.default ?? null },
  ]);
  return [name, Object.fromEntries(args)];
}

test("Lore's tools take the same arguments, with the same defaults", { skip }, async () => {
  await using server = await Server.start(new Memory());
  const ours = server.tools.filter(({ name }) => name.startsWith("lore_"));
  assert.deepEqual(
    Object.fromEntries(ours.map(signatureOf)),
    Object.fromEntries(jsonAt<Tool[]>(lore("tools-list.json")).map(signatureOf)),
  );
});

for (const way of ["import-lore", "mcp --db"]) {
  test(`after ${way}, Lore's database gives the answers that it gave Lore`, { skip }, async (t) => {
    const memory = new Memory();
    memory.put({ [DB]: readFileSync(lore(DB)) });
    const before = contentsOf(memory.path(".lore"), "latin1");
    if (way === "import-lore") memory.ok("import-lore", DB);
    await using server = await Server.start(memory, way === "mcp --db" ? ["--db", DB] : []);
    const calls = transcript();
    const errors = calls.filter(({ isError }) => isError).length;
    expect(await server.call("lore_stats")).toMatchObject({ calls: calls.length, errors });

    // The database is what the last write that succeeded left.
    const isWrite = ({ tool }: Recorded): boolean => /add|update|delete|remove/.test(tool);
    const later = calls.slice(calls.findLastIndex((call) => isWrite(call) && !call.isError) + 1);
    const asksOfLog = ({ tool }: Recorded): boolean => tool === "lore_stats";
    for (const call of later.filter((it) => !isBodySearch(it) && !asksOfLog(it))) {
      const isExport = call.tool === "lore_export_markdown";
      if (isExport) assert.deepEqual(contentsOf(memory.path(".lore"), "latin1"), before);
      let reply = await server.reply(call.tool, call.arguments);
      if (call.tool === "lore_history") reply = withoutLaterCalls(reply);
      await t.test(`${calls.indexOf(call) + 1}: ${call.tool}`, () =>
        checkReply(reply, call, "same times"),
      );
    }
    assert.deepEqual(contentsOf(memory.path(EXPORT)), contentsOf(lore(EXPORT)));
    assert.deepEqual(memory.json("audit", "--json"), jsonAt(lore("cli-audit.json")));
    assert.deepEqual(readFileSync(memory.path(DB)), readFileSync(lore(DB)));
  });
}

/** The imported log also has the recorded call of `lore_history` itself. */
function withoutLaterCalls(reply: CallToolResult): CallToolResult {
  const [first, ...result] = (reply.structuredContent?.result ?? []) as Json[];
  assert.equal(first?.tool, "lore_history");
  return { ...reply, content: reply.content.slice(1), structuredContent: { result } };
}

interface Question {
  question: string;
  answer_id: string;
}

interface RetrievalSet {
  passages: { id: string; title: string; text: string }[];
  questions: Question[];
  keyword_questions: Question[];
}

test("recall@1 is at least 0.95, and recall@5 at least 0.99", { skip }, async (t) => {
  const set = jsonAt<RetrievalSet>(join(FOLDER, "recall.json"));
  const cards = set.passages.map(({ id, title, text }) => card(`resource.${id}`, title, text));
  await using server = await Server.start(Memory.with(...cards));
  for (const name of ["questions", "keyword_questions"] as const) {
    await t.test(name, async (t) => {
      const ranks: number[] = [];
      for (const { question, answer_id } of set[name]) {
        const { matched } = await server.call<Asked>("pmem_ask", { query: question });
        ranks.push(idsOf(matched).indexOf(`resource.${answer_id}`));
      }
      const recallAt = (k: number): number =>
        ranks.filter((rank) => rank >= 0 && rank < k).length / ranks.length;
      const found = `recall@1 ${recallAt(1)}, recall@5 ${recallAt(5)} of ${ranks.length}`;
      t.diagnostic(found);
      assert.ok(recallAt(1) >= 0.95 && recallAt(5) >= 0.99, found);
    });
  }
});
