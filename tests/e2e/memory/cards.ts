// A small game's memory, and the steps that the journeys through it share.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Computer } from "../support/computer.ts";
import type { Scope } from "../support/locator.ts";
import { PROJECT } from "../support/steps.ts";

/** One card, in the file where people would put it. `fields` are lines of front matter. */
export function card(
  id: string,
  title: string,
  body: string,
  ...fields: string[]
): Record<string, string> {
  const [type, name] = id.split(".");
  const head = [`id: ${id}`, `type: ${type}`, ...fields].join("\n");
  return { [`.pmem/${type}s/${name}.md`]: `---\n${head}\n---\n\n# ${title}\n\n${body}\n` };
}

export const SOURCES = {
  "src/board.js": "export const size = 20;\n",
  "src/计 分.js": "export let score = 0;\n",
};

export const GAME = {
  ...SOURCES,
  ...card(
    "module.board",
    "棋盘",
    "二十乘二十的格子，用 Canvas 绘制。",
    "source_files: [src/board.js]",
  ),
  ...card(
    "module.score",
    "计分模块",
    "**规则：**蛇在[[module.board]]上吃到食物就加分。\n\n- 苹果加十分\n- 撞墙就结束",
    "updated: 2026-03-02",
    "aliases: [记分员]",
    "tags: [玩法]",
    "depends_on: [module.board]",
    "related: [decision.storage]",
    "source_files: [src/计 分.js]",
  ),
  ...card("module.snake", "小蛇", "用方向键控制，不能直接掉头。", "depends_on: [module.board]"),
  ...card(
    "feature.rank",
    "排行榜",
    "显示前五名。",
    "status: implementing",
    "depends_on: [module.score]",
  ),
  ...card("feature.pause", "暂停", "按空格键暂停。", "depends_on: [module.snake]"),
  ...card("decision.storage", "最高分存在浏览器里", "没有服务器，所以用 localStorage。"),
  ...card("task.sound", "加上音效", "吃到食物时响一声。"),
};

export function projectFile(computer: Computer, path: string): string {
  return join(computer.projectsDir, PROJECT, path);
}

export function readProjectFile(computer: Computer, path: string): string {
  return readFileSync(projectFile(computer, path), "utf8");
}

export async function openMemory(ui: Scope): Promise<void> {
  await ui.getByRole("link", { name: "项目记忆", exact: true }).click();
}

export async function showView(ui: Scope, name: string): Promise<void> {
  await ui.getByRole("radio", { name }).click();
}
