// What every test starts from: a server for the file, and a project and a model for the test.

import assert from "node:assert/strict";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { after, type TestContext } from "node:test";
import {
  type ChatRequest,
  type ModelDouble,
  type ModelDoubleOptions,
  type Reply,
  startModelDouble,
  textOf,
} from "../../../../tests/doubles/model/index.ts";
import type { Conversation, ExtensionPackage, ModelSpec, ToolSpec } from "../../src/protocol.ts";
import { Channel } from "./channel.ts";
import { ServerProcess } from "./process.ts";

export { ABORTED, type Channel, DONE, input } from "./channel.ts";

export const KEY = "sk-test-0123456789";
export const SYSTEM_PROMPT = "你是 Makelore 的智能体。";
export const APIS = ["openai-completions", "anthropic-messages"] as const;
export const WRITE_ARGS = { path: "index.html", content: "<h1>贪吃蛇</h1>\n" };
export const WRITE = { tool: "write", args: WRITE_ARGS };
/** Stops in mid-answer until the gate `held` is released. */
export const HELD = { steps: [{ text: "说到一半" }, { gate: "held" }] };

const WRITE_TOOL: ToolSpec = {
  name: "write",
  description: "Writes a file.",
  parameters: {
    type: "object",
    properties: { path: { type: "string" }, content: { type: "string" } },
    required: ["path", "content"],
  },
};

// A copy, far from any `node_modules`, shows that the bundle needs nothing else.
export const home = mkdtempSync(join(tmpdir(), "张 三-"));
cpSync(join(import.meta.dirname, "../../dist"), join(home, "dist"), { recursive: true });

const servers: ServerProcess[] = [];
let shared: ServerProcess | undefined;

after(async () => {
  await Promise.all(servers.map((server) => server.kill()));
  rmSync(home, { recursive: true, force: true });
});

export function startServer(env?: Record<string, string>): ServerProcess {
  const server = new ServerProcess(home, env);
  servers.push(server);
  return server;
}

export function sharedServer(): ServerProcess {
  shared ??= startServer();
  return shared;
}

/** A device package whose one file has `body` as its factory, with `pi` in scope. */
export function extension(id: string, body: string, head = ""): ExtensionPackage {
  const file = join(mkdtempSync(join(home, "插件 ")), "index.ts");
  writeFileSync(file, `${head}\nexport default async function (pi: any) {\n${body}\n}\n`);
  return { id, files: [file] };
}

export function says(text: string): Reply {
  return { steps: [{ text }] };
}

export function fails(status: number, message: string): Reply {
  return { error: { status, body: { error: { message } } } };
}

export async function setUp(
  t: TestContext,
  replies: Reply[],
  options?: ModelDoubleOptions,
): Promise<Project> {
  const double = await startModelDouble({ keys: [KEY], ...options });
  t.after(() => double.close());
  double.script(replies);
  return new Project(double);
}

interface Opening extends Partial<Omit<Conversation, "model">> {
  model?: Partial<ModelSpec>;
  server?: ServerProcess;
}

export class Project {
  readonly cwd = mkdtempSync(join(home, "我的 项目(1)-"));
  readonly historyFile = join(this.cwd, ".makelore", "conversation.jsonl");
  readonly attachmentsDir = join(this.cwd, ".makelore", "attachments");
  readonly double: ModelDouble;

  constructor(double: ModelDouble) {
    this.double = double;
  }

  /** Sends `open` and does not wait for the answer. */
  connect({ server = sharedServer(), model, ...overrides }: Opening = {}): Channel {
    const channel = new Channel(server);
    channel.send({
      type: "open",
      cwd: this.cwd,
      historyFile: this.historyFile,
      attachmentsDir: this.attachmentsDir,
      systemPrompt: SYSTEM_PROMPT,
      tools: [WRITE_TOOL],
      proxy: null,
      extensions: [],
      ...overrides,
      model: {
        provider: "custom",
        api: "openai-completions",
        baseUrl: this.double.baseUrl,
        apiKey: KEY,
        keyFromHost: false,
        id: "double-chat",
        vision: true,
        reasoning: true,
        contextWindow: 128_000,
        maxTokens: 8192,
        thinkingLevel: "medium",
        thinkingLevelMap: {},
        compat: { supportsDeveloperRole: false },
        ...model,
      },
    });
    return channel;
  }

  async open(opening?: Opening): Promise<Channel> {
    const channel = this.connect(opening);
    assert.deepEqual(await channel.next("opened", "failed"), { type: "opened", broken: [] });
    return channel;
  }

  reopen(channel: Channel, opening?: Opening): Promise<Channel> {
    channel.send({ type: "close" });
    return this.open(opening);
  }

  async keysSent(): Promise<(string | null)[]> {
    return (await this.double.requests()).map(({ key }) => key);
  }

  /** Puts a file at a path relative to the project, and gives its full path. */
  write(path: string, content: string | Uint8Array): string {
    const file = resolve(this.cwd, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content);
    return file;
  }

  get history(): string {
    return readFileSync(this.historyFile, "utf8");
  }

  async lastRequest(): Promise<ChatRequest> {
    const body = (await this.double.requests(1)).at(-1)?.body;
    assert.ok(body);
    return body;
  }

  /** The messages of the latest request as `role: text`, without the system prompt. */
  async lastSent(): Promise<string[]> {
    const { messages } = await this.lastRequest();
    return messages
      .filter(({ role }) => role !== "system")
      .map((message) => `${message.role}: ${textOf(message)}`);
  }
}
