// Programs that a journey starts, and the processes that those start.

import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { createInterface } from "node:readline";

export type Env = Record<string, string>;

/** What must not outlive a test process that ends without cleaning up. */
const atExit = new Set<() => void>();
process.once("exit", () => {
  for (const end of atExit) end();
});

/** Leads a process group of its own, so that ending it ends its helpers too. */
export class Program {
  /** Its stdout and stderr so far. */
  output = "";
  readonly command: string;
  readonly child: ChildProcessWithoutNullStreams;
  readonly #exited: Promise<unknown>;
  readonly #firstLine: Promise<string>;

  /** `launcher` is a command line that ends by becoming the one after it. */
  constructor(command: string, args: string[], env: Env, cwd: string, launcher: string[] = []) {
    this.command = command;
    const [file = command, ...rest] = [...launcher, command, ...args];
    const child = spawn(file, rest, { env, cwd, detached: true });
    const record = (text: unknown): void => {
      this.output += text;
    };
    child.stdout.setEncoding("utf8").on("data", record);
    child.stderr.setEncoding("utf8").on("data", record);
    child.stdin.on("error", record);
    child.on("error", record);
    this.child = child;
    this.#exited = new Promise((resolve) => child.once("exit", resolve).once("error", resolve));
    this.#firstLine = new Promise((resolve) => createInterface(child.stdout).once("line", resolve));
    atExit.add(this.#killGroup);
  }

  /** Fails, with what the program said, if it ends before `work` does. */
  whileRunning<T>(work: Promise<T>): Promise<T> {
    const ended = this.#exited.then(() => {
      throw new Error(`${this.command} ended early:\n${this.output}`);
    });
    return Promise.race([work, ended]);
  }

  firstLine(): Promise<string> {
    return this.whileRunning(this.#firstLine);
  }

  /** Signals the program alone, which must then end what it started. */
  async stop(signal: NodeJS.Signals = "SIGTERM"): Promise<void> {
    this.child.kill(signal);
    await this.#exited;
  }

  async killAll(): Promise<void> {
    atExit.delete(this.#killGroup);
    for (const { pid } of this.descendants()) kill(pid);
    this.#killGroup();
    await this.#exited;
  }

  descendants(): ProcessInfo[] {
    const { pid, exitCode, signalCode } = this.child;
    if (pid === undefined || exitCode !== null || signalCode !== null) return [];
    const all = allProcesses();
    const below = (parent: number): ProcessInfo[] =>
      all.filter((info) => info.parent === parent).flatMap((info) => [info, ...below(info.pid)]);
    return below(pid);
  }

  readonly #killGroup = (): void => {
    if (this.child.pid !== undefined) kill(-this.child.pid);
  };
}

export interface Outcome {
  code: number | null;
  stdout: string;
  stderr: string;
}

/** Call it as soon as the program has been started. */
export async function outcomeOf({ child }: Program): Promise<Outcome> {
  const said = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].on("data", (text: string) => {
      said[stream] += text;
    });
  }
  const [code] = await once(child, "close");
  return { code, ...said };
}

export interface ProcessInfo {
  pid: number;
  parent: number;
  /** Tells the process from a later one with the same id. */
  startedAt: string;
  args: string[];
}

export function allProcesses(): ProcessInfo[] {
  return readdirSync("/proc").flatMap((name) => inspect(Number(name)) ?? []);
}

export function isAgentServer({ args }: ProcessInfo): boolean {
  return basename(args[0] ?? "") === "node" && (args.at(-1) ?? "").endsWith("main.js");
}

/** Which task of its call a sub-agent's process works on, from 1. */
export function subagentPosition({ args }: ProcessInfo): number | undefined {
  const [main, role, position] = args.slice(-3);
  return main?.endsWith("main.js") && role === "subagent" ? Number(position) : undefined;
}

export function isSubagent(info: ProcessInfo): boolean {
  return subagentPosition(info) !== undefined;
}

/** The dev browser itself, not one of its helpers. Chromium joins its arguments into one. */
export function isDevBrowser({ args }: ProcessInfo): boolean {
  const line = args.join(" ");
  return line.includes("--remote-debugging-pipe") && !line.includes("--type=");
}

export function stillRunning(processes: ProcessInfo[]): ProcessInfo[] {
  return processes.filter(({ pid, startedAt }) => inspect(pid)?.startedAt === startedAt);
}

export function kill(pid: number): void {
  try {
    process.kill(pid, "SIGKILL");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ESRCH") throw error;
  }
}

/** Undefined once the process has ended, even if nobody has reaped it. */
function inspect(pid: number): ProcessInfo | undefined {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
    // The name before these fields may hold spaces and brackets.
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    if (fields[0] === "Z") return undefined;
    const args = readFileSync(`/proc/${pid}/cmdline`, "utf8").split("\0").slice(0, -1);
    return { pid, parent: Number(fields[1]), startedAt: fields[19] ?? "", args };
  } catch {
    return undefined;
  }
}
