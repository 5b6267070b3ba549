// The little of the WebDriver protocol that the window journeys need.

import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { expect } from "@playwright/test";
import type { Computer } from "./computer.ts";
import type { Program } from "./processes.ts";

const REQUEST_LIMIT_MS = 60_000;

export class WebDriver {
  readonly program: Program;
  readonly #origin: string;
  #session: string | undefined;

  private constructor(program: Program, port: number) {
    this.program = program;
    this.#origin = `http://127.0.0.1:${port}`;
  }

  static async start(computer: Computer): Promise<WebDriver> {
    const port = await freePort();
    const program = computer.start("WebKitWebDriver", ["--host=127.0.0.1", `--port=${port}`], {
      // Without this the app ignores the driver, and no session ever starts.
      TAURI_WEBVIEW_AUTOMATION: "true",
      NO_AT_BRIDGE: "1",
    });
    const driver = new WebDriver(program, port);
    await program.whileRunning(
      expect(() => driver.#request("GET", "/status")).toPass({ timeout: REQUEST_LIMIT_MS }),
    );
    return driver;
  }

  get isOpen(): boolean {
    return this.#session !== undefined;
  }

  async open(binary: string, args: string[]): Promise<void> {
    const capabilities = { alwaysMatch: { "webkitgtk:browserOptions": { binary, args } } };
    const created = await this.#request<{ sessionId: string }>("POST", "/session", {
      capabilities,
    });
    this.#session = `/session/${created.sessionId}`;
  }

  async close(): Promise<void> {
    const session = this.#session;
    this.#session = undefined;
    if (session) await this.#request("DELETE", session);
  }

  /** Frees the driver for a new session, after the app has ended by itself. */
  async forget(): Promise<void> {
    // Whether it has noticed yet decides whether this is an error.
    await this.close().catch(() => {});
  }

  get<T>(path: string): Promise<T> {
    return this.#request("GET", `${this.#session}${path}`);
  }

  post<T>(path: string, body: object = {}): Promise<T> {
    return this.#request("POST", `${this.#session}${path}`, body);
  }

  /** Runs in the page, so `script` can use nothing from the module it is written in. */
  evaluate<Args extends unknown[], T>(
    script: (...args: Args) => T,
    ...args: Args
  ): Promise<Awaited<T>> {
    return this.post("/execute/sync", { script: `return (${script})(...arguments)`, args });
  }

  async #request<T>(method: string, path: string, body?: object): Promise<T> {
    const response = await fetch(this.#origin + path, {
      method,
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(REQUEST_LIMIT_MS),
    });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${method} ${path}: ${value.error}: ${value.message}`);
    return value;
  }
}

/** A loopback port on which nothing listens. */
export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
