// The least that an MCP client over stdio can be, so that a call's time is the server's.

import assert from "node:assert/strict";
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { createInterface } from "node:readline";

export interface Timed<Value> {
  value: Value;
  ms: number;
}

export class StdioServer {
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #lines: AsyncIterator<string>;
  readonly #closed: Promise<unknown>;
  #stderr = "";
  #lastId = 0;

  constructor(program: string, cwd: string) {
    this.#child = spawn(program, ["mcp"], { cwd });
    this.#child.stderr.setEncoding("utf8").on("data", (text: string) => {
      this.#stderr += text;
    });
    this.#lines = createInterface(this.#child.stdout)[Symbol.asyncIterator]();
    this.#closed = new Promise((resolve) => this.#child.once("close", resolve));
  }

  async initialize(): Promise<void> {
    const clientInfo = { name: "makelore-bench", version: "1" };
    await this.#request("initialize", {
      protocolVersion: "2025-06-18",
      capabilities: {},
      clientInfo,
    });
    this.#child.stdin.write(lineOf({ method: "notifications/initialized" }));
  }

  /** The time runs from the first byte sent to the last received. */
  async call<Shape>(name: string, args: object): Promise<Timed<Shape>> {
    const { value, ms } = await this.#request("tools/call", { name, arguments: args });
    if (value.isError) assert.fail(`${name}: ${JSON.stringify(value)}`);
    return { value: value.structuredContent as Shape, ms };
  }

  async #request(method: string, params: object): Promise<Timed<Record<string, unknown>>> {
    const id = ++this.#lastId;
    const request = lineOf({ id, method, params });
    const startedAt = performance.now();
    this.#child.stdin.write(request);
    for (;;) {
      const { value: line, done } = await this.#lines.next();
      const ms = performance.now() - startedAt;
      assert.ok(!done, `The server ended early:\n${this.#stderr}`);
      const reply = JSON.parse(line);
      if (reply.id !== id) continue;
      assert.equal(reply.error, undefined);
      return { value: reply.result, ms };
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#child.stdin.end();
    await this.#closed;
  }
}

const lineOf = (message: object): Buffer =>
  Buffer.from(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
