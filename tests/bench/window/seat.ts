// A desktop with Makelore installed, and a login that it keeps.

import { Desktop } from "../../e2e/support/desktop.ts";
import { Screen } from "../../e2e/support/screen.ts";
import { greeting } from "../../e2e/support/steps.ts";
import { WebDriver } from "../../e2e/support/webdriver.ts";
import { WindowApp } from "../../e2e/support/window.ts";
import { App, CREDENTIALS } from "../../host/support/app.ts";
import type { Commands, ConversationRef } from "../../host/support/bridge.ts";

declare global {
  interface Window {
    __TAURI_INTERNALS__: { invoke(command: string, args: object): Promise<unknown> };
  }
}

export class Seat {
  /** The host without its window, for setting things up. It must stop before the window opens. */
  readonly app = new App({ packaged: true });
  readonly #owned = new AsyncDisposableStack();

  async prepare(size = "1280x800"): Promise<Screen> {
    const { app } = this;
    this.#owned.use(app);
    await app.computer.startKeyring();
    const screen = this.#owned.use(await Screen.start(app.computer, size));
    await Desktop.start(app.computer);
    app.computer.setEnv({ NO_AT_BRIDGE: "1" });
    await app.open();
    await app.bridge.call("profile.save", { name: CREDENTIALS.username, age: null, gender: null });
    return screen;
  }

  /** At the launcher, and filling the screen, so that the page's coordinates are the screen's. */
  async openWindow(): Promise<DrivenWindow> {
    const { computer, host } = this.app;
    await host.stop();
    const ui = new DrivenWindow(await WebDriver.start(computer), computer);
    await ui.start();
    await greeting(ui, CREDENTIALS.username).waitFor();
    await computer.run("wmctrl", "-r", "Makelore", "-b", "add,fullscreen");
    await computer.run("wmctrl", "-a", "Makelore");
    return ui;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#owned.disposeAsync();
  }
}

export const addressOf = ({ projectId, conversationId }: ConversationRef): string =>
  `#/code/projects/${projectId}/conversations/${conversationId}`;

export class DrivenWindow extends WindowApp {
  readonly evaluate: WebDriver["evaluate"] = (...args) => this.driver.evaluate(...args);

  /** As the page itself would. */
  call<Name extends keyof Commands>(
    name: Name,
    params: Commands[Name]["params"],
  ): Promise<unknown> {
    const invoke = (args: object) => window.__TAURI_INTERNALS__.invoke("call", args);
    return this.evaluate(invoke, { name, params });
  }

  async go(address: string): Promise<void> {
    await this.evaluate((hash) => location.assign(hash), address);
  }
}
