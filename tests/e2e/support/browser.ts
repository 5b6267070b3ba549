// The interface in Chromium, against the real host in `makelore-cli serve`.

import { expect, type Page } from "@playwright/test";
import { CHECKS_EVERY_SCREEN, expectAccessible } from "./accessibility.ts";
import { type Computer, expectEnded } from "./computer.ts";
import { test as base, saveScreen } from "./fixtures.ts";
import type { ProcessInfo, Program } from "./processes.ts";

/** Chromium logs every refused call and closed stream, which the interface is there to handle. */
const BRIDGE_FAILURE = /^(Failed to load resource|WebSocket connection to).*\/bridge\//;

/** For our own pages. A user's work is not ours to check, and goes straight to `saveScreen`. */
export async function screenshot(page: Page, name: string): Promise<void> {
  saveScreen(name, await page.screenshot({ animations: "disabled" }));
  if (CHECKS_EVERY_SCREEN) await expectAccessible(page, name);
}

export class BrowserApp {
  readonly #page: Page;
  readonly #computer: Computer;
  #host: Program | undefined;

  constructor(page: Page, computer: Computer) {
    this.#page = page;
    this.#computer = computer;
  }

  async start(): Promise<void> {
    const args = ["serve", "--listen", "127.0.0.1:0"];
    this.#host = this.#computer.start(this.#computer.program("makelore-cli"), args);
    await this.#page.goto(await this.#host.firstLine());
  }

  /** Fails if the host leaves a process behind. */
  async quit(signal?: NodeJS.Signals): Promise<void> {
    const started = this.processes();
    await this.#page.goto("about:blank");
    await this.#host?.stop(signal);
    await expectEnded(started);
  }

  async restart(signal?: NodeJS.Signals): Promise<void> {
    await this.quit(signal);
    await this.start();
  }

  /** Everything that the host has started and that still runs. */
  processes(): ProcessInfo[] {
    return this.#host?.descendants() ?? [];
  }

  screenshot(name: string): Promise<void> {
    return screenshot(this.#page, name);
  }
}

export const test = base.extend<{ app: BrowserApp }>({
  app: [
    async ({ page, computer }, use, info) => {
      const problems: string[] = [];
      page.on("pageerror", (error) => problems.push(error.stack ?? error.message));
      // Violations of the content security policy arrive here too.
      page.on("console", (message) => {
        const text = `${message.text()} ${message.location().url}`;
        if (message.type() === "error" && !BRIDGE_FAILURE.test(text)) problems.push(text);
      });
      const app = new BrowserApp(page, computer);
      await app.start();
      await use(app);
      if (info.status !== info.expectedStatus) {
        await page.screenshot({ path: info.outputPath("failure.png") });
      }
      await app.quit();
      expect(problems, "errors in the page").toEqual([]);
    },
    { auto: true },
  ],
});
