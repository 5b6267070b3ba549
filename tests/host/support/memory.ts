// A project with memory, and `makelore-memory` as its user runs it.

import assert from "node:assert/strict";
import { execFile, execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after } from "node:test";
import { promisify } from "node:util";
import { REPOSITORY } from "../../e2e/support/computer.ts";
import type { Env, Outcome } from "../../e2e/support/processes.ts";
import { contentsOf, type Files, putFiles } from "./files.ts";

const PROGRAM = resolve(REPOSITORY, process.env.MAKELORE_BIN ?? "target/debug", "makelore-memory");

const scratch = mkdtempSync(join(tmpdir(), "makelore-memory-"));
after(() => rmSync(scratch, { recursive: true, force: true }));

interface Match {
  id: string;
  title: string;
  match_type: string;
  confidence: number;
  graph_distance: number;
  file: string;
  edge_type?: string;
  from_card?: string;
}

export interface Asked {
  query: string;
  matched: Match[];
  recommended_files: string[];
  evidence_paths: string[];
}

export interface Recalled {
  project: string;
  stage?: string;
  focus: string;
  state: string[];
  next: string;
  mustRead: string[];
  dirty_flags_count: number;
  recent_updates: { action: string; summary: string; created_at: string }[];
  active_modules: string[];
}

/** One card, in the file where people would put it. `fields` are lines of front matter. */
export function card(id: string, title: string, body = "", ...fields: string[]): Files {
  return { [fileOf(id)]: cardText(id, title, body, ...fields) };
}

export function cardText(id: string, title: string, body = "", ...fields: string[]): string {
  const head = [`id: ${id}`, `type: ${id.split(".")[0]}`, ...fields];
  return `---\n${head.join("\n")}\n---\n\n# ${title}\n\n${body}\n`;
}

export function fileOf(id: string): string {
  const [type, name] = id.split(".");
  return `.pmem/${type}s/${name}.md`;
}

/** A small game. `feature.rank` depends on `module.score`, which depends on `module.board`. */
export const GAME: Files = {
  "src/board.js": "export const size = 20;\n",
  "src/计 分.js": "export let score = 0;\n",
  ".pmem/index.md": "# 贪吃蛇\n\nName: 贪吃蛇\nStage: 内测\n\n## Current Focus\n排行榜\n",
  ".pmem/state.md": "# 现状\n\n## Overall Status\n- 良好\n\n## Recent Changes\n- 加了暂停键\n",
  ".pmem/next.md": "# 下一步\n\n## Recommended Next Step\n给排行榜分页\n",
  ...card(
    "module.board",
    "棋盘",
    "二十乘二十的格子，用Canvas绘制。",
    "status: active",
    "source_files: [src/board.js]",
  ),
  ...card(
    "module.score",
    "计分模块",
    "吃到食物加十分，撞墙就结束。",
    "status: active",
    "aliases: [记分员]",
    "tags: [玩法]",
    "depends_on: [module.board]",
    "related: [decision.storage]",
    "source_files: [src/计 分.js]",
  ),
  ...card("feature.rank", "排行榜", "显示前五名。", "depends_on: [module.score]"),
  ...card("decision.storage", "最高分存在浏览器里", "没有服务器，所以用localStorage。"),
  ...card("trace.first", "第一次试玩", "同学觉得太快。", "related: [module.score]"),
};

export class Memory {
  readonly folder: string;
  readonly home: string;
  readonly #env: Env;

  /** By default a new, empty folder in a new home. */
  constructor(folder?: string) {
    this.home = join(mkdtempSync(join(scratch, "user-")), "张 三");
    this.folder = folder ?? join(this.home, "我的 项目(1)");
    for (const path of [this.home, this.folder]) mkdirSync(path, { recursive: true });
    this.#env = { PATH: process.env.PATH ?? "", HOME: this.home, LANG: "C.UTF-8" };
  }

  /** A project after `init`, to which its user has added `files`. */
  static with(...files: Files[]): Memory {
    const memory = new Memory();
    memory.ok("init", "贪吃蛇");
    memory.put(...files);
    return memory;
  }

  path(relative: string): string {
    return join(this.folder, relative);
  }

  put(...files: Files[]): void {
    for (const some of files) putFiles(this.folder, some);
  }

  read(relative: string): string {
    return readFileSync(this.path(relative), "utf8");
  }

  /** Every byte of what would be committed. */
  truth(): Record<string, string> {
    const all = Object.entries(contentsOf(this.folder, "latin1"));
    return Object.fromEntries(all.filter(([path]) => !/^\.(git|pmem\/\.local)\//.test(path)));
  }

  run(args: string[], { cwd = this.folder, input = "" } = {}): Outcome {
    const options = { cwd, input, env: this.#env, encoding: "utf8" } as const;
    const { status, stdout, stderr, error } = spawnSync(PROGRAM, args, options);
    assert.ifError(error);
    return { code: status, stdout, stderr };
  }

  /** What a command that must succeed prints. */
  ok(...args: string[]): string {
    const { code, stdout, stderr } = this.run(args);
    assert.equal(code, 0, `${args.join(" ")}: ${stdout}${stderr}`);
    return stdout;
  }

  /** Like `ok`, for commands that run side by side. */
  async start(...args: string[]): Promise<string> {
    const options = { cwd: this.folder, env: this.#env };
    return (await promisify(execFile)(PROGRAM, args, options)).stdout;
  }

  /** The message of a command that must end with `code` and change nothing. */
  refusal(code: number, ...args: string[]): string {
    const before = this.truth();
    const outcome = this.run(args);
    assert.equal(outcome.code, code, `${args.join(" ")}: ${outcome.stdout}${outcome.stderr}`);
    assert.match(outcome.stderr, /\p{Script=Han}/u);
    assert.deepEqual(this.truth(), before);
    return outcome.stderr;
  }

  /** For pmem's commands. Lore's take `--json`. */
  json<Shape>(...args: string[]): Shape {
    return JSON.parse(this.ok(...args, ...(args.includes("--json") ? [] : ["-f", "json"])));
  }

  /** The cards that match by themselves, best first. */
  found(query: string): string[] {
    const { matched } = this.json<Asked>("ask", query);
    return matched.filter(({ graph_distance }) => graph_distance === 0).map(({ id }) => id);
  }

  ids(): string[] {
    return this.json<{ id: string }[]>("list", "--json").map(({ id }) => id);
  }

  recall(): Recalled {
    return this.json<Recalled>("recall");
  }

  git(...args: string[]): string {
    const who = ["-c", "user.name=小明", "-c", "user.email=ming@school.test"];
    const options = { cwd: this.folder, env: this.#env, encoding: "utf8", stdio: "pipe" } as const;
    return execFileSync("git", [...who, "-c", "core.quotePath=false", ...args], options);
  }

  /** Commits all that is in `repository`, which becomes one if it is not. */
  commit(repository = "."): void {
    this.git("-C", repository, "init", "-q", "-b", "main");
    this.git("-C", repository, "add", ".");
    this.git("-C", repository, "commit", "-qm", "保存");
  }
}
