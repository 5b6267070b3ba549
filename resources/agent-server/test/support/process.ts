// The bundled server as a child process, started the way the host starts it.

import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { join } from "node:path";
import { readLines } from "../../src/jsonl.ts";
import type { HostMessage, ServerMessage } from "../../src/protocol.ts";

export class ServerProcess extends EventEmitter<{ message: [ServerMessage] }> {
  /** Everything it wrote, on stdout and stderr. */
  output = "";
  readonly #child: ChildProcessWithoutNullStreams;
  readonly exitCode: Promise<number | null>;

  /** `home` holds the bundle, as `dist`, and the server's private folders. */
  constructor(home: string, env?: Record<string, string>) {
    super();
    this.setMaxListeners(0);
    this.#child = spawn(process.execPath, [join(home, "dist", "main.js")], {
      cwd: home,
      env: {
        PI_OFFLINE: "1",
        PI_CODING_AGENT_DIR: join(home, "pi"),
        NODE_COMPILE_CACHE: join(home, "cache"),
        ...env,
      },
    });
    this.#child.stderr.setEncoding("utf8").on("data", (text) => {
      this.output += text;
    });
    this.exitCode = Promise.all([once(this.#child, "close"), this.#read()]).then(
      ([[code]]) => code,
    );
  }

  /** In one write, so that the server reads them in one tick. */
  send(...messages: HostMessage[]): void {
    this.write(messages.map((message) => `${JSON.stringify(message)}\n`).join(""));
  }

  write(text: string): void {
    this.#child.stdin.write(text);
  }

  /** Closes stdin, and gives the exit code. */
  stop(): Promise<number | null> {
    this.#child.stdin.end();
    return this.exitCode;
  }

  async kill(): Promise<void> {
    this.#child.kill("SIGKILL");
    await this.exitCode;
  }

  async #read(): Promise<void> {
    for await (const line of readLines(this.#child.stdout)) {
      this.output += `${line}\n`;
      this.emit("message", JSON.parse(line));
    }
  }
}
