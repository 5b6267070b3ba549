// The console as a classroom has it: in a browser of its own, on plain http and not on loopback.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, type Locator, mergeTests, type Page } from "@playwright/test";
import { test as inBrowser, screenshot } from "../support/browser.ts";
import { PYTHON } from "../support/computer.ts";
import { test as base } from "../support/fixtures.ts";
import { button, field } from "../support/steps.ts";

/** Chromium logs every refused call, which the console is there to handle, and a stopped server's fonts. */
const REFUSED_CALL = /^Failed to load resource.*(\/api\/|\.woff2$)/;

/** As Excel saves a CSV on a Chinese Windows. */
export function gbk(text: string): Buffer {
  const encode =
    "import sys; sys.stdout.buffer.write(sys.stdin.buffer.read().decode().encode('gbk'))";
  return execFileSync(PYTHON, ["-c", encode], { input: text });
}

export class Console {
  readonly page: Page;
  /** The server's, as this browser knows it. */
  readonly address: string;

  constructor(page: Page, address: string) {
    this.page = page;
    this.address = address;
  }

  /** Its page, from the sidebar. */
  async open(title: string): Promise<void> {
    await this.sidebar().getByRole("link", { name: title }).click();
    await this.page.getByRole("heading", { name: title, level: 1 }).waitFor();
  }

  sidebar(): Locator {
    return this.page.getByRole("navigation", { name: "管理台" });
  }

  /** The rows under a table's headings. */
  rows(table: string): Locator {
    return this.page.getByRole("table", { name: table, exact: true }).locator("tbody tr");
  }

  async menu(owner: string, item: string): Promise<void> {
    await button(this.page, `${owner}的更多操作`).click();
    await this.page.getByRole("menuitem", { name: item, exact: true }).click();
  }

  async select(label: string, option: string): Promise<void> {
    await field(this.page, label).click();
    await this.page.getByRole("option", { name: option, exact: true }).click();
    await this.page.getByRole("listbox").waitFor({ state: "hidden" });
  }

  async confirm(label: string): Promise<void> {
    await button(this.page.getByRole("alertdialog"), label).click();
    await this.page.getByRole("alertdialog").waitFor({ state: "hidden" });
  }

  /** By user name, from the dialog that shows so many. */
  async passwords(count: number): Promise<Map<string, string>> {
    await expect(this.rows("初始密码")).toHaveCount(count, { timeout: 120_000 });
    const column = (number: number) =>
      this.rows("初始密码").locator(`td:nth-child(${number})`).allInnerTexts();
    const [names, passwords] = [await column(3), await column(4)];
    return new Map(names.map((name, index) => [name, passwords[index] ?? ""]));
  }

  async download(label: string): Promise<{ name: string; bytes: Buffer }> {
    const [download] = await Promise.all([
      this.page.waitForEvent("download"),
      button(this.page, label).click(),
    ]);
    return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
  }

  screenshot(name: string): Promise<void> {
    return screenshot(this.page, name);
  }
}

/** The console alone, to join with the app in a browser or in the window. */
export const atDesk = base.extend<{ desk: Console }>({
  desk: async ({ browser, school, httpProxy }, use, info) => {
    const context = await browser.newContext({
      proxy: { server: httpProxy.url, bypass: "127.0.0.1" },
    });
    const problems: string[] = [];
    context.on("weberror", (error) => problems.push(String(error.error().stack)));
    // Violations of the content security policy arrive here too.
    context.on("console", (message) => {
      const text = `${message.text()} ${message.location().url}`;
      if (message.type() === "error" && !REFUSED_CALL.test(text)) problems.push(text);
    });
    const page = await context.newPage();
    await use(new Console(page, httpProxy.route("school.test", school.address)));
    if (info.status !== info.expectedStatus)
      await page.screenshot({ path: info.outputPath("console.png") });
    await context.close();
    expect(problems, "errors in the console").toEqual([]);
  },
});

export const test = mergeTests(inBrowser, atDesk);
