// A user's computer for one test: an empty home, and none of the real user's session.

import { execFile } from "node:child_process";
import {
  existsSync,
  linkSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { expect } from "@playwright/test";
import { Microphone } from "../../doubles/microphone/index.ts";
import { NOWHERE } from "./nowhere.ts";
import { OrdinaryUser } from "./ordinary-user.ts";
import { type Env, kill, type ProcessInfo, Program, stillRunning } from "./processes.ts";

/** The system's own, which has the modules that its packages install. */
export const PYTHON = "/usr/bin/python3";
export const REPOSITORY = resolve(import.meta.dirname, "../../..");

/** Names no service folder, so the bus starts nothing by itself. */
const BUS_CONFIG = `<busconfig>
  <type>session</type>
  <listen>unix:tmpdir=/tmp</listen>
  <policy context="default">
    <allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/>
  </policy>
</busconfig>`;

export const BUILD = resolve(REPOSITORY, process.env.MAKELORE_BIN ?? "target/debug");
/** Where the .deb keeps them, from its `bin`. */
export const DEB_RESOURCES = "../lib/Makelore/resources";
/** Whether `BUILD` is an installed package, which needs no laying out. */
export const IS_INSTALLED = existsSync(join(BUILD, DEB_RESOURCES));
/** Runs every computer's programs, if there is one. */
export const ORDINARY_USER = process.env.MAKELORE_USER
  ? new OrdinaryUser(process.env.MAKELORE_USER, REPOSITORY)
  : undefined;

export const PROGRAMS = ["makelore", "makelore-cli", "makelore-memory", "works-square"] as const;

type Bus = "SESSION" | "SYSTEM";

export interface ComputerOptions {
  /** Runs the programs as an installer leaves them. Only then is a login kept. */
  packaged?: boolean;
  /** The name of the home folder. */
  user?: string;
}

export class Computer {
  readonly #root = mkdtempSync(join(tmpdir(), "makelore-"));
  readonly home: string;
  readonly dataDir: string;
  /** The folder of the embedded server, for `works-square user`. */
  readonly serverDir: string;
  /** Where new projects go by default. */
  readonly projectsDir: string;
  readonly programs: Program[] = [];
  /** Unplugged until a test plays something into it. The real one is never reachable. */
  readonly microphone = new Microphone(join(this.#root, "sound"));
  readonly #installDir: string;
  readonly #runtimeDir = join(this.#root, "run");
  readonly #binDir = join(this.#root, "bin");
  readonly #openedLog = join(this.#root, "opened");
  readonly #buses: Partial<Record<Bus, Promise<void>>> = {};
  readonly #env: Env = {
    ...ORDINARY_USER?.env,
    PATH: `${this.#binDir}:${ORDINARY_USER?.env.PATH ?? process.env.PATH}`,
    LANG: "C.UTF-8",
    XDG_RUNTIME_DIR: this.#runtimeDir,
    // Until a bus is started nothing listens there. Left unset, clients would find the real ones.
    DBUS_SESSION_BUS_ADDRESS: `unix:path=${join(this.#runtimeDir, "bus")}`,
    DBUS_SYSTEM_BUS_ADDRESS: `unix:path=${join(this.#runtimeDir, "system-bus")}`,
    // Left unset, the host would listen on the real network, and look there for a robot's page.
    MAKELORE_LAN_ADDRESS: "127.0.0.1",
    MAKELORE_HOTSPOT_URL: NOWHERE,
    ALSA_CONFIG_PATH: this.microphone.config,
    RUST_BACKTRACE: "1",
  };

  constructor({ packaged = false, user = "张 三" }: ComputerOptions = {}) {
    this.home = join(this.#root, user);
    this.dataDir = join(this.home, "应用 数据");
    this.serverDir = join(this.dataDir, "works-square");
    this.projectsDir = join(this.home, "Makelore");
    this.#installDir = packaged && !IS_INSTALLED ? install() : BUILD;
    this.setEnv({ HOME: this.home, MAKELORE_DATA_DIR: this.dataDir });
    ORDINARY_USER?.share(this.#root);
    mkdirSync(this.home);
    mkdirSync(this.#runtimeDir, { mode: 0o700 });
    mkdirSync(this.#binDir);
    // Stands in for the browser and the file manager.
    writeFileSync(this.#openedLog, "");
    this.addCommand("xdg-open", `printf '%s\\n' "$1" >> '${this.#openedLog}'`);
  }

  /** Puts a shell script first on the PATH. */
  addCommand(name: string, script: string): void {
    writeFileSync(join(this.#binDir, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  }

  program(name: (typeof PROGRAMS)[number]): string {
    const path = join(this.#installDir, name);
    if (!existsSync(path)) throw new Error(`${path} is missing. Run \`cargo xtask build\`.`);
    return path;
  }

  /** For every program that starts from now on. */
  setEnv(env: Env): void {
    Object.assign(this.#env, env);
  }

  /** The addresses and folders that the app has asked the system to open. */
  opened(): string[] {
    return readFileSync(this.#openedLog, "utf8").split("\n").slice(0, -1);
  }

  start(command: string, args: string[], env: Env = {}, folder = this.home): Program {
    ORDINARY_USER?.handOver(this.#root);
    const all = { ...this.#env, ...env };
    const program = new Program(command, args, all, folder, ORDINARY_USER?.launcher);
    this.programs.push(program);
    return program;
  }

  /** Runs a short command, and gives what it prints. */
  async run(command: string, ...args: string[]): Promise<string> {
    const [file = command, ...rest] = [...(ORDINARY_USER?.launcher ?? []), command, ...args];
    return (await promisify(execFile)(file, rest, { env: this.#env, cwd: this.#root })).stdout;
  }

  /** Starts it once, however many services need it. */
  async startBus(kind: Bus): Promise<void> {
    this.#buses[kind] ??= this.#launchBus(kind);
    await this.#buses[kind];
  }

  async #launchBus(kind: Bus): Promise<void> {
    const config = join(this.#runtimeDir, `${kind}.conf`);
    writeFileSync(config, BUS_CONFIG);
    await this.start("dbus-daemon", [
      `--config-file=${config}`,
      `--address=${this.#env[`DBUS_${kind}_BUS_ADDRESS`]}`,
      "--nofork",
      "--print-address",
    ]).firstLine();
  }

  /** A session bus, with an unlocked gnome-keyring on it. */
  async startKeyring(): Promise<void> {
    await this.startBus("SESSION");
    const keyring = this.start("gnome-keyring-daemon", [
      "--foreground",
      "--unlock",
      "--components=secrets",
    ]);
    keyring.child.stdin.end("login password");
    const wait = ["wait", "--session", "--timeout=60", "org.freedesktop.secrets"];
    await keyring.whileRunning(this.run("gdbus", ...wait));
  }

  /** Its output is what programs ask this computer's bus to show as notifications. */
  watchNotifications(): Promise<Program> {
    return this.watchBus("interface=org.freedesktop.Notifications,member=Notify");
  }

  async watchBus(rule: string): Promise<Program> {
    const monitor = this.start("dbus-monitor", ["--session", rule]);
    // The bus takes a client's name away once it has become a monitor.
    await expect.poll(() => monitor.output).toContain("NameLost");
    return monitor;
  }

  /** `options` are more of Xvfb's. */
  async startDisplay(size = "1280x800", ...options: string[]): Promise<void> {
    const args = ["-displayfd", "1", "-screen", "0", `${size}x24`, "-nolisten", "tcp"];
    const display = this.start("Xvfb", [...args, "-noreset", ...options]);
    this.#env.DISPLAY = `:${await display.firstLine()}`;
  }

  /** The files in the home folder, the app's data and projects included, that hold `text`. */
  filesHolding(text: string): string[] {
    return [...filesIn(this.home)].flatMap(([path, bytes]) => (bytes.includes(text) ? path : []));
  }

  async dispose(): Promise<void> {
    for (const program of this.programs.toReversed()) {
      // Only when asked politely does Xvfb remove its socket.
      if (program.command === "Xvfb") await program.stop();
      await program.killAll();
    }
    rmSync(this.#root, { recursive: true, force: true, maxRetries: 5 });
    if (this.#installDir !== BUILD) rmSync(this.#installDir, { recursive: true });
  }
}

/** Each file's path and content. A running host may rename its temporary files meanwhile. */
export function* filesIn(folder: string): Generator<[string, Buffer]> {
  for (const entry of readdirSync(folder, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    try {
      if (entry.isFile()) yield [path, readFileSync(path)];
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
    }
  }
}

/** The programs are hard links, as they resolve a symbolic one. Those need the build's own disk. */
function install(): string {
  const parent = join(BUILD, "../tmp");
  mkdirSync(parent, { recursive: true });
  const folder = mkdtempSync(join(parent, "packaged-"));
  for (const name of PROGRAMS) {
    if (existsSync(join(BUILD, name))) linkSync(join(BUILD, name), join(folder, name));
  }
  mkdirSync(join(folder, "resources"));
  for (const name of readdirSync(join(BUILD, "resources"))) {
    symlinkSync(join(BUILD, "resources", name), join(folder, "resources", name));
  }
  writeFileSync(join(folder, "resources/packaged"), "", { flag: "wx" });
  return folder;
}

/** Fails if any of them outlives the app, and then ends it. */
export async function expectEnded(processes: ProcessInfo[]): Promise<void> {
  try {
    await expect.poll(() => stillRunning(processes), "processes left behind").toEqual([]);
  } finally {
    for (const { pid } of stillRunning(processes)) kill(pid);
  }
}
