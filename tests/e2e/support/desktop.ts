// What surrounds the window on a Linux desktop: a window manager, a tray and logind.

import { expect } from "@playwright/test";
import { type Computer, PYTHON } from "./computer.ts";
import type { Program } from "./processes.ts";
import { test as base } from "./window.ts";

const LOGIND = "org.freedesktop.login1";
const WATCHER = "org.kde.StatusNotifierWatcher";
const WATCHER_PATH = "/StatusNotifierWatcher";
const PROPERTIES = "org.freedesktop.DBus.Properties";

export class Desktop {
  readonly #computer: Computer;
  #registrations: Program | undefined;

  /** The computer needs a display and a session bus. */
  static async start(computer: Computer): Promise<Desktop> {
    const desktop = new Desktop(computer);
    await Promise.all([desktop.#startManager(), desktop.#startLogind(), desktop.#startTray()]);
    return desktop;
  }

  private constructor(computer: Computer) {
    this.#computer = computer;
  }

  /** The size of each window that is shown, as `1280x760`. */
  async windows(): Promise<string[]> {
    const lines = (await this.#computer.run("wmctrl", "-lG")).split("\n").filter(Boolean);
    return lines.map((line) => line.split(/\s+/).slice(4, 6).join("x"));
  }

  async resizeWindow(size: string): Promise<void> {
    await this.#computer.run("wmctrl", "-r", "Makelore", "-e", `0,40,40,${size.replace("x", ",")}`);
    await expect.poll(() => this.windows()).toEqual([size]);
  }

  /** As the button in the title bar does. */
  async closeWindow(): Promise<void> {
    await this.#computer.run("wmctrl", "-c", "Makelore");
  }

  /** What programs ask logind to hold off, such as `sleep`. */
  async inhibited(): Promise<string[]> {
    const method = `${LOGIND}.Manager.ListInhibitors`;
    const list = await this.#call("system", LOGIND, "/org/freedesktop/login1", method);
    return [...list.matchAll(/\('([\w:-]+)', /g)].flatMap(([, what = ""]) => what.split(":"));
  }

  async trayMenu(): Promise<string[]> {
    return [...(await this.#menu()).items.keys()];
  }

  async pickInTray(label: string): Promise<void> {
    const { items, ask } = await this.#menu();
    await ask("Event", String(items.get(label)), "clicked", "<0>", "0");
  }

  async #menu() {
    const registration = /sender=(\S+).*RegisterStatusNotifierItem/g;
    const latest = () => [...(this.#registrations?.output ?? "").matchAll(registration)].at(-1);
    await expect.poll(latest, "an icon in the tray").toBeDefined();
    const [, owner = ""] = latest() ?? [];
    const item = "/StatusNotifierItem";
    const property = ["org.kde.StatusNotifierItem", "Menu"];
    const answer = await this.#call("session", owner, item, `${PROPERTIES}.Get`, ...property);
    const path = /'(.*)'/.exec(answer)?.[1] ?? "";
    const ask = (method: string, ...args: string[]) =>
      this.#call("session", owner, path, `com.canonical.dbusmenu.${method}`, ...args);
    const layout = await ask("GetLayout", "0", "1", "['label']");
    const found = [...layout.matchAll(/\((\d+), \{'label': <'(.+?)'>/g)];
    const items = new Map(
      found.filter(([, id]) => id !== "0").map(([, id, label = ""]) => [label, id]),
    );
    return { items, ask };
  }

  async #startManager(): Promise<void> {
    const manager = this.#computer.start("openbox", ["--sm-disable"]);
    await manager.whileRunning(expect(() => this.windows()).toPass({ timeout: 60_000 }));
  }

  async #startLogind(): Promise<void> {
    await this.#computer.startBus("SYSTEM");
    await this.#startMock("system", LOGIND, "--template", "logind");
  }

  async #startTray(): Promise<void> {
    this.#registrations = await this.#computer.watchBus("member=RegisterStatusNotifierItem");
    await this.#startMock("session", WATCHER, WATCHER, WATCHER_PATH, WATCHER);
    const add = (what: string, ...args: string[]) =>
      this.#call("session", WATCHER, WATCHER_PATH, `org.freedesktop.DBus.Mock.Add${what}`, ...args);
    await add("Method", WATCHER, "RegisterStatusNotifierItem", "s", "''", "''");
    await add("Property", WATCHER, "IsStatusNotifierHostRegistered", "<true>");
  }

  async #startMock(bus: string, name: string, ...args: string[]): Promise<void> {
    const mock = this.#computer.start(PYTHON, ["-m", "dbusmock", `--${bus}`, ...args]);
    await mock.whileRunning(this.#computer.run("gdbus", "wait", `--${bus}`, "--timeout=60", name));
  }

  #call(bus: string, owner: string, path: string, method: string, ...args: string[]) {
    const target = [`--${bus}`, `--dest=${owner}`, `--object-path=${path}`, `--method=${method}`];
    return this.#computer.run("gdbus", "call", ...target, ...args);
  }
}

/** The real window, on a desktop. */
export const test = base.extend<{ desktop: Desktop }>({
  // Being automatic, it is there before the app starts.
  desktop: [({ computer, display: _ }, use) => Desktop.start(computer).then(use), { auto: true }],
});
