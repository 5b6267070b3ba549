// `makelore-memory` in turns with the real Lore on the same content, and with itself on ten times
// as much.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempDisposableSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { REPOSITORY } from "../e2e/support/computer.ts";
import { environment } from "../real/conda.ts";
import { type Graph, graphOf, queriesOf, writeCards } from "./cards.ts";
import type { Measure } from "./report.ts";
import { interleave, scaled, type Turn } from "./rounds.ts";
import { StdioServer, type Timed } from "./stdio.ts";

const PROGRAM = resolve(REPOSITORY, process.env.MAKELORE_BIN ?? "target/debug", "makelore-memory");
/** Lore under its later name. It was written for version 1 of the MCP library, and does not say so. */
const LORE = ["domaintome==0.6.0", "mcp==1.30.0", "typer==0.30.3"];

const CARDS = scaled(10_000);
const ROUNDS = { load: 5, start: 11, search: 101 };
/** Ten times the cards may take this many times as long. Linear is 10, and n log n is 12.5. */
const NEAR_LINEAR = 15;
/** A card younger than two seconds is hashed again at every scan, as few cards in use are. */
const AGEING_MS = 2500;

/** A program, the project that it serves, and its names for a search. */
interface Side {
  name: string;
  program: string;
  folder: string;
  graph: Graph;
  command: string;
  tool: string;
}

type Sides = Record<"ours" | "lore" | "large", Side>;

export async function memory(): Promise<Measure[]> {
  const dt = join(environment("lore", [], LORE), "dt");
  using scratch = mkdtempDisposableSync(join(tmpdir(), "makelore-bench-"));
  const graph = graphOf(CARDS);
  const folder = join(scratch.path, "lore");
  mkdirSync(folder);
  const sides: Sides = {
    ours: project(scratch.path, graph),
    lore: { name: "Lore", program: dt, folder, graph, command: "query", tool: "dt_query" },
    large: project(scratch.path, graphOf(CARDS * 10)),
  };
  await setTimeout(AGEING_MS);
  const queries = queriesOf(graph, ROUNDS.search);
  const queryAt = (round: number): string => `${queries[round]}`;

  const loads = await compare(sides, "full rebuild or batch load", 1, ROUNDS.load, (side) =>
    side === sides.lore ? loadInBatches(side) : run(side, "rebuild", "--full").ms,
  );
  for (const side of Object.values(sides)) assertHoldsGraph(side);

  const { start } = ROUNDS;
  return [
    ...loads,
    ...(await compare(sides, "MCP start to initialized", 1 / 10, start, (side) => startOf(side))),
    ...(await compare(sides, "MCP start to first answer", 1 / 10, start, (side, round) =>
      startOf(side, queryAt(round)),
    )),
    ...(await compareSearches(sides, queryAt)),
    ...(await compare(sides, "cold search by command", 1 / 5, start, (side, round) => {
      const { value, ms } = run(side, side.command, queryAt(round));
      assert.match(value, /\b[a-z]+-\d+\b/, `${side.name} found no card`);
      return ms;
    })),
  ];
}

function project(parent: string, graph: Graph): Side {
  const name = `${graph.nodes.length} cards`;
  console.error(`memory: writing ${name}`);
  const folder = join(parent, name);
  const side = { name, program: PROGRAM, folder, graph, command: "ask", tool: "pmem_ask" };
  mkdirSync(folder);
  run(side, "init", "基准");
  rmSync(join(folder, ".pmem/candidates"), { recursive: true, force: true });
  writeCards(folder, graph);
  return side;
}

function run({ program, folder }: Side, ...args: string[]): Timed<string> {
  const startedAt = performance.now();
  const value = execFileSync(program, args, { cwd: folder, encoding: "utf8", maxBuffer: 1 << 28 });
  return { value, ms: performance.now() - startedAt };
}

function assertHoldsGraph(side: Side): void {
  const { nodes_total, edges_total } = JSON.parse(run(side, "audit", "--json").value);
  assert.deepEqual([nodes_total, edges_total], [side.graph.nodes.length, side.graph.edges.length]);
}

/** One call for the nodes and one for the edges, into an empty database. Starting is not counted. */
async function loadInBatches({ program, folder, graph }: Side): Promise<number> {
  rmSync(join(folder, ".dt"), { recursive: true, force: true });
  await using server = new StdioServer(program, folder);
  await server.initialize();
  const nodes = await server.call("dt_add_node", { nodes: graph.nodes });
  const edges = await server.call("dt_add_edge", { edges: graph.edges });
  return nodes.ms + edges.ms;
}

async function startOf(side: Side, query?: string): Promise<number> {
  const startedAt = performance.now();
  await using server = new StdioServer(side.program, side.folder);
  await server.initialize();
  const ms = performance.now() - startedAt;
  return query ? ms + (await search(server, side.tool, query)) : ms;
}

async function search(server: StdioServer, tool: string, query: string): Promise<number> {
  const args = tool === "pmem_ask" ? { query } : { text_or_id: query };
  const { value, ms } = await server.call<{ matched?: unknown[]; nodes?: unknown[] }>(tool, args);
  assert.ok((value.matched ?? value.nodes)?.length, `${tool} found nothing for ${query}`);
  return ms;
}

async function compareSearches(
  sides: Sides,
  queryAt: (round: number) => string,
): Promise<Measure[]> {
  await using running = new AsyncDisposableStack();
  const servers = new Map<Side, StdioServer>();
  for (const side of Object.values(sides)) {
    const server = running.use(new StdioServer(side.program, side.folder));
    await server.initialize();
    await search(server, side.tool, queryAt(0));
    servers.set(side, server);
  }
  const searchOn = (side: Side, round: number, tool = side.tool): Promise<number> =>
    search(servers.get(side) as StdioServer, tool, queryAt(round));
  const asLore: Turn = [
    { name: `two-character search by lore_query, ${sides.ours.name} (ms)`, samples: [] },
    (round) => searchOn(sides.ours, round, "lore_query"),
  ];
  const what = "two-character search";
  const measures = await compare(sides, what, 1 / 10, ROUNDS.search, searchOn, asLore);
  return measures.map((taken, index) => ({ ...taken, isHeadline: index === 0 }));
}

/** Times `work` on each side in turns. Ours may take `limit` times as long as Lore. */
async function compare(
  sides: Sides,
  what: string,
  limit: number,
  rounds: number,
  work: (side: Side, round: number) => number | Promise<number>,
  ...others: Turn[]
): Promise<Measure[]> {
  console.error(`memory: ${what}`);
  const turnOf = (side: Side, target?: Measure["target"]): Turn => [
    { name: `${what}, ${side.name} (ms)`, samples: [], target },
    (round) => work(side, round),
  ];
  const lore = turnOf(sides.lore);
  const ours = turnOf(sides.ours, { of: "median", limit, peer: lore[0] });
  const large = turnOf(sides.large, { of: "median", limit: NEAR_LINEAR, peer: ours[0] });
  const turns = [ours, lore, large, ...others];
  // None pays for writing out what came before.
  execFileSync("sync", ["--file-system", sides.ours.folder]);
  return await interleave(rounds, turns);
}
