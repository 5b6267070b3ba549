// The real desktop app, on a display of its own, driven through WebKitWebDriver.

import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { expect } from "@playwright/test";
import { CHECKS_EVERY_SCREEN, expectAccessible } from "./accessibility.ts";
import { type Computer, expectEnded } from "./computer.ts";
import { test as base, saveScreen } from "./fixtures.ts";
import { recordProblems, recordSounds, settle } from "./in-page.ts";
import { WindowScope } from "./locator.ts";
import type { ProcessInfo } from "./processes.ts";
import { Screen } from "./screen.ts";
import { WebDriver } from "./webdriver.ts";

const TESTING_LIBRARY = createRequire(import.meta.url).resolve(
  "@testing-library/dom/dist/@testing-library/dom.umd.min.js",
);

export class WindowApp extends WindowScope {
  readonly #computer: Computer;
  readonly #screen: Screen | undefined;

  /** A window that draws in software never answers the driver's screenshot, so it needs `screen`. */
  constructor(driver: WebDriver, computer: Computer, screen?: Screen) {
    super(driver);
    this.#screen = screen;
    this.#computer = computer;
  }

  async start(...args: string[]): Promise<void> {
    await this.driver.open(this.#computer.program("makelore"), args);
    const isLoaded = () => location.href !== "about:blank" && document.readyState === "complete";
    await expect.poll(() => this.driver.evaluate(isLoaded), "the page loads").toBe(true);
    await this.driver.evaluate(recordProblems);
    const script = readFileSync(TESTING_LIBRARY, "utf8");
    await this.driver.post("/execute/sync", { script, args: [] });
  }

  /** Fails if the page had an error, or the app leaves a process behind. */
  async quit(): Promise<void> {
    if (!this.driver.isOpen) return;
    const problems = await this.driver.evaluate(() => window.journeyProblems);
    const started = this.processes();
    await this.driver.close();
    await expectEnded(started);
    expect(problems, "errors in the page").toEqual([]);
  }

  /** Does what should end the app, and fails unless it and all its processes do end. */
  async endedBy(action: () => Promise<unknown>): Promise<void> {
    const started = this.processes();
    await action();
    await expectEnded(started);
    await this.driver.forget();
  }

  async restart(): Promise<void> {
    await this.quit();
    await this.start();
  }

  /** The app and everything it has started that still runs. */
  processes(): ProcessInfo[] {
    return this.driver.program.descendants();
  }

  /** The colour of the piece of highlighted code that holds `text`, once there is one. */
  codeColour(text: string): Promise<string | undefined> {
    return this.driver.evaluate((wanted) => {
      const token = [...document.querySelectorAll("code span")].find(({ textContent }) =>
        textContent?.includes(wanted),
      );
      return token && getComputedStyle(token).color;
    }, text);
  }

  /** Answers the file chooser of the hidden input with this label. */
  async chooseFile(label: string, path: string): Promise<void> {
    const search = { using: "css selector", value: `input[type=file][aria-label="${label}"]` };
    const [id] = Object.values(await this.driver.post<object>("/element", search));
    await this.driver.post(`/element/${id}/value`, { text: path });
  }

  /** The width of the last picture inside `selector`, once it is decoded. */
  pictureWidth(selector: string): Promise<number | undefined> {
    return this.driver.evaluate(
      (scope) =>
        [...document.querySelectorAll<HTMLImageElement>(`${scope} img`)].at(-1)?.naturalWidth,
      selector,
    );
  }

  /** How the video inside `selector` stands. */
  video(selector: string): Promise<Partial<HTMLVideoElement>> {
    return this.driver.evaluate((scope) => {
      const video = document.querySelector<HTMLVideoElement>(`${scope} video`);
      const { videoWidth, currentTime, paused, seeking } = video ?? {};
      return { videoWidth, currentTime, paused, seeking };
    }, selector);
  }

  /** Gives a way to read which sounds have played to their end since now. */
  async listen(): Promise<() => Promise<typeof window.journeySounds>> {
    await this.driver.evaluate(recordSounds);
    return () => this.driver.evaluate(() => window.journeySounds);
  }

  /**
   * Presses a button that hides the window or ends the app. A real click would wait for the window
   * for ever, and even so the driver may lose the page before it answers.
   */
  pressLast(name: string): Promise<void> {
    return this.driver
      .evaluate((wanted) => {
        window.TestingLibraryDom.getByRole(document.body, "button", { name: wanted }).click();
      }, name)
      .catch((error: Error) => expect(error.message).toMatch(/session|window|crash/i));
  }

  /** Runs in the page, so `script` can use nothing from the module it is written in. */
  evaluate<Args extends unknown[], T>(
    script: (...args: Args) => T,
    ...args: Args
  ): Promise<Awaited<T>> {
    return this.driver.evaluate(script, ...args);
  }

  /** The size of the page, as `1280x760`. */
  size(): Promise<string> {
    return this.driver.evaluate(() => `${innerWidth}x${innerHeight}`);
  }

  focusedText(): Promise<string | null | undefined> {
    return this.driver.evaluate(() => document.activeElement?.textContent);
  }

  async capture(): Promise<Buffer> {
    await this.driver.evaluate(settle);
    return (
      this.#screen?.png() ?? Buffer.from(await this.driver.get<string>("/screenshot"), "base64")
    );
  }

  async screenshot(name: string): Promise<void> {
    saveScreen(name, await this.capture());
    if (CHECKS_EVERY_SCREEN) await this.expectAccessible(name);
  }

  expectAccessible(screen: string): Promise<void> {
    return expectAccessible(this.driver, screen);
  }
}

export const test = base.extend<{ graphicsCard: boolean; display: Screen; app: WindowApp }>({
  // Most users have one. Mesa emulates it where the machine has none; with false, the app decides.
  graphicsCard: [true, { option: true }],

  display: async ({ computer, graphicsCard }, use) => {
    if (graphicsCard) computer.setEnv({ WEBKIT_DISABLE_DMABUF_RENDERER: "0" });
    using screen = await Screen.start(computer, "1280x800");
    await use(screen);
  },

  app: async ({ computer, display, graphicsCard }, use, info) => {
    const driver = await WebDriver.start(computer);
    const app = new WindowApp(driver, computer, graphicsCard ? undefined : display);
    await app.start();
    await use(app);
    if (info.status !== info.expectedStatus && driver.isOpen) {
      writeFileSync(info.outputPath("failure.png"), await app.capture());
    }
    await app.quit();
  },
});
