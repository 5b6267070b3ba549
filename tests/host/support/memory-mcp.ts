// `makelore-memory mcp`, as the official MCP client sees it.

import assert from "node:assert/strict";
import { resolve } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import type { CallToolResult, Tool } from "@modelcontextprotocol/sdk/types.js";
import { REPOSITORY } from "../../e2e/support/computer.ts";
import type { Asked, Memory } from "./memory.ts";

const PROGRAM = resolve(REPOSITORY, process.env.MAKELORE_BIN ?? "target/debug", "makelore-memory");

export type Json = Record<string, unknown>;

export interface LoreNode {
  id: string;
  type: string;
  title: string;
  body: string | null;
  status: string;
  created_at: string;
  updated_at: string;
  metadata: Json;
}

export interface LoreEdge {
  from_id: string;
  to_id: string;
  relation: string;
  created_at: string;
  metadata: Json;
}

export interface Graph {
  nodes: LoreNode[];
  edges: LoreEdge[];
  _truncated?: boolean;
}

export interface Linked {
  node: LoreNode;
  outgoing: LoreEdge[];
  incoming: LoreEdge[];
}

export interface LoggedCall {
  timestamp: string;
  tool: string;
  op: string;
  error: string | null;
}

/** An edge, written as `from relation to`. */
export function edge(words: string): Pick<LoreEdge, "from_id" | "relation" | "to_id"> {
  const [from_id = "", relation = "", to_id = ""] = words.split(" ");
  return { from_id, relation, to_id };
}

export const wordsOf = (edges: LoreEdge[]): string[] =>
  edges.map(({ from_id, relation, to_id }) => `${from_id} ${relation} ${to_id}`).sort();

export const idsOf = (nodes: { id: string }[]): string[] => nodes.map(({ id }) => id);

export const textsOf = ({ content }: CallToolResult): string[] =>
  content.map((block) => (block.type === "text" ? block.text : assert.fail(block.type)));

/** A school library. Nothing links to `lost-cards`. */
export const NODES = [
  { id: "library", type: "module", title: "图书馆", body: "校园图书馆的借还系统。" },
  { id: "borrow", type: "capability", title: "借书 Borrow", metadata: { tags: ["前台"] } },
  {
    id: "borrow-by-scan",
    type: "flow",
    title: "扫码借书",
    body: "扫描条码后登记。\n\n逾期的读者不能再借。",
    metadata: { source: "user_stated", confidence: "high", source_ref: "src/借 书.js:12" },
  },
  { id: "borrow-at-desk", type: "flow", title: "Borrow at the desk", status: "superseded" },
  { id: "book-lent", type: "event", title: "图书已借出" },
  { id: "loan-form", type: "form", title: "登记表", metadata: { tags: ["前台", "paper"] } },
  { id: "five-books", type: "rule", title: "每人最多五本", status: "draft" },
  { id: "loan", type: "entity", title: "借阅记录" },
  { id: "no-fines", type: "decision", title: "不收罚款", body: "罚款会让孩子不敢来。" },
  { id: "lost-cards", type: "capability", title: "挂失" },
];

export const EDGES = [
  "book-lent part_of library",
  "borrow part_of library",
  "borrow-at-desk implements borrow",
  "borrow-by-scan implements borrow",
  "borrow-by-scan supersedes borrow-at-desk",
  "borrow-by-scan triggers book-lent",
  "five-books enforces loan",
  "library references no-fines",
  "loan-form validates five-books",
];

export class Server {
  readonly #client = new Client({ name: "makelore-tests", version: "1" });
  readonly #transport: StdioClientTransport;
  readonly #memory: Memory;
  #tools: Tool[] = [];

  private constructor(memory: Memory, args: string[], cwd: string) {
    this.#memory = memory;
    const env = { HOME: memory.home, LANG: "C.UTF-8" };
    this.#transport = new StdioClientTransport({
      command: PROGRAM,
      args: ["mcp", ...args],
      cwd,
      env,
    });
  }

  static async start(memory: Memory, args: string[] = [], cwd = memory.folder): Promise<Server> {
    const server = new Server(memory, args, cwd);
    await server.#client.connect(server.#transport);
    // From here on the client checks each result against its tool's schema.
    server.#tools = (await server.#client.listTools()).tools;
    return server;
  }

  /** A server to which `NODES` and `EDGES` have been added. */
  static async withLibrary(memory: Memory): Promise<Server> {
    const server = await Server.start(memory);
    try {
      await server.call("lore_add_nodes", { nodes: NODES });
      await server.call("lore_add_edges", { edges: EDGES.map(edge) });
      return server;
    } catch (error) {
      await server[Symbol.asyncDispose]();
      throw error;
    }
  }

  get tools(): Tool[] {
    return this.#tools;
  }

  async reply(name: string, args: Json = {}): Promise<CallToolResult> {
    return (await this.#client.callTool({ name, arguments: args })) as CallToolResult;
  }

  /** The result of a call that must succeed. */
  async call<Shape = Json>(name: string, args: Json = {}): Promise<Shape> {
    const reply = await this.reply(name, args);
    assert.ok(!reply.isError, `${name}: ${textsOf(reply).join("\n")}`);
    return reply.structuredContent as Shape;
  }

  /** For the tools that answer with a list. */
  async items<Item = LoreNode>(name: string, args: Json = {}): Promise<Item[]> {
    return (await this.call<{ result: Item[] }>(name, args)).result;
  }

  /** The message of a call that must be refused and change nothing. */
  async refusal(name: string, args: Json): Promise<string> {
    const before = this.#memory.truth();
    const reply = await this.reply(name, args);
    const message = textsOf(reply).join("\n");
    assert.equal(reply.isError, true, `${name} was not refused: ${message}`);
    assert.match(message, /\p{Script=Han}/u);
    assert.deepEqual(this.#memory.truth(), before);
    return message;
  }

  get(id: string): Promise<Linked> {
    return this.call<Linked>("lore_get_node", { id });
  }

  async ids(filter: Json = {}): Promise<string[]> {
    return idsOf(await this.items("lore_list", filter));
  }

  /** The cards that `pmem_ask` matches by themselves, best first. */
  async found(query: string): Promise<string[]> {
    const { matched } = await this.call<Asked>("pmem_ask", { query });
    return idsOf(matched.filter(({ graph_distance }) => graph_distance === 0));
  }

  /** Leaves it no chance to tidy up. Resolves when it has gone. */
  kill(): Promise<void> {
    const { pid } = this.#transport;
    assert.ok(pid, "the server has already ended");
    return new Promise((gone) => {
      this.#client.onclose = gone;
      process.kill(pid, "SIGKILL");
    });
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#client.close();
  }
}
