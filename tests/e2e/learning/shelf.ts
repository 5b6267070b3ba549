// Projects in a school's catalog, and the way to them.

import { randomUUID } from "node:crypto";
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { REPOSITORY } from "../support/computer.ts";
import type { Scope, Target } from "../support/locator.ts";
import type { School } from "../support/school.ts";
import { button, dialog, field, submit } from "../support/steps.ts";
import { zip } from "../support/zip.ts";

export type Details = { title: string; summary: string; level: string; tags: string[] };
export type Starter = Details & { folder: string };

export const STARTER_DIR = join(REPOSITORY, "resources/starter/learning");
export const STARTERS: [Starter, ...Starter[]] = JSON.parse(
  readFileSync(join(STARTER_DIR, "catalog.json"), "utf8"),
);

export const ADMIN = "/api/admin/learning/projects";

/** Puts a project at the top of the catalog. Gives its id and its archive. */
export async function publish(
  school: School,
  details: Pick<Details, "title"> & Partial<Details>,
  files: Record<string, string | Uint8Array> = {},
): Promise<{ id: string; archive: Buffer }> {
  const fields = { summary: "照着说明做一遍。", level: "beginner", tags: [], ...details };
  const all = { "README.md": `# ${fields.title}\n\n双击打开。\n`, ...files };
  const folder = mkdtempSync(join(school.computer.home, "项目-"));
  for (const [name, content] of Object.entries(all)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  zip(folder, `${folder}.zip`);
  const archive = readFileSync(`${folder}.zip`);

  const admin = await school.admin();
  const id = randomUUID();
  const upload = `${ADMIN}/${id}/archive?name=project.zip`;
  const { revision } = await admin.ask<{ revision: number }>("PUT", upload, archive);
  await admin.ask("PUT", `${ADMIN}/${id}`, { ...fields, readme: all["README.md"], revision });
  await admin.ask("POST", `${ADMIN}/${id}/release`, { publish: true });
  return { id, archive };
}

export async function openLearning(ui: Scope): Promise<void> {
  await ui.getByRole("link", { name: "Makelore Learning｜AI 学习" }).click();
}

export async function openLesson(ui: Scope, title: string): Promise<void> {
  const cards = ui.getByRole("list", { name: "学习项目" });
  await cards.getByRole("heading", { name: title, exact: true }).click();
  await downloadPanel(ui).waitFor();
}

export function downloadPanel(ui: Scope): Target {
  return ui.getByRole("region", { name: "下载" });
}

/** In a browser, where the path is typed. */
export async function saveAs(ui: Scope, path: string, how = "下载项目"): Promise<void> {
  await button(downloadPanel(ui), how).click();
  const form = dialog(ui, "下载项目");
  await field(form, "保存到").fill(path);
  await submit(form, "开始下载");
}
