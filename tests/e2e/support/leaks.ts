// Collects every place where a secret could end up, and searches them.

import { readFileSync } from "node:fs";
import { relative } from "node:path";
import type { Page } from "@playwright/test";
import { filesIn } from "./computer.ts";
import type { ProcessInfo } from "./processes.ts";

export class Haystack {
  readonly #places: { name: string; bytes: Buffer }[] = [];
  readonly #reading: Promise<unknown>[] = [];

  add(name: string, content: string | Buffer): void {
    this.#places.push({ name, bytes: Buffer.from(content) });
  }

  /** From now on, all that crosses the bridge, and what the page logs. */
  listenTo(page: Page): void {
    const nameOf = (url: string) => /\/bridge\/\w+\/([\w.]+)/.exec(url)?.[1];
    page.on("request", (request) => {
      const head = request.url() + JSON.stringify(request.headers());
      this.add(`request ${nameOf(request.url())}`, head + request.postDataBuffer());
    });
    page.on("response", (response) => {
      const name = nameOf(response.url());
      if (!name) return;
      const reading = response.body().then((body) => this.add(`reply ${name}`, body));
      // The page has gone before reading it, too.
      this.#reading.push(reading.catch(() => {}));
    });
    page.on("websocket", (socket) => {
      socket.on("framesent", ({ payload }) => {
        const name = JSON.parse(String(payload)).name;
        this.add(`request ${name}`, payload);
      });
      socket.on("framereceived", ({ payload }) => this.add("stream", payload));
    });
    page.on("console", (message) => this.add("console", message.text()));
  }

  /** What the page shows and stores at this moment. */
  async addPage(page: Page): Promise<void> {
    await Promise.all(this.#reading);
    const stored = await page.context().storageState({ indexedDB: true });
    const session = await page.evaluate(() => [
      { ...sessionStorage },
      history.state,
      location.href,
    ]);
    this.add("storage", JSON.stringify([stored, session]));
    this.add("page", await page.content());
  }

  /** Arguments and environments, which other programs can read. */
  addProcesses(processes: ProcessInfo[]): void {
    for (const { pid, args } of processes) {
      this.add("process", args.join(" "));
      try {
        this.add("process", readFileSync(`/proc/${pid}/environ`));
      } catch (error) {
        // It has ended since it was listed.
        if (!["ENOENT", "ESRCH"].includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
      }
    }
  }

  addFolder(name: string, folder: string): void {
    for (const [path, bytes] of filesIn(folder))
      this.add(`${name} ${relative(folder, path)}`, bytes);
  }

  /** The name of each place that holds `secret`, as it is or merely encoded. */
  find(secret: string): string[] {
    const forms = formsOf(secret);
    return this.#places
      .filter(({ bytes }) => forms.some((form) => bytes.includes(form)))
      .map(({ name }) => name);
  }
}

function formsOf(secret: string): (string | Buffer)[] {
  const bytes = Buffer.from(secret);
  // Base64 depends on where in a longer text the secret starts, and on what follows it.
  const base64 = [0, 1, 2].map((skip) => bytes.subarray(skip).toString("base64").slice(0, -4));
  const wide = Buffer.from(secret, "utf16le");
  return [secret, encodeURIComponent(secret), bytes.toString("hex"), wide, ...base64];
}
