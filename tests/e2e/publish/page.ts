// The foot of a project's settings, and steps that the publishing journeys share.

import { expect, type Locator, type Page } from "@playwright/test";
import { DETAILS } from "../../host/support/publish.ts";
import type { Scope, Target } from "../support/locator.ts";
import { button, dialog, field, fillProject } from "../support/steps.ts";

/** Debug builds, npm, Vite and two browsers, on a busy machine. */
export const BUILT = { timeout: 120_000 };

const region = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
export const jobOf = (page: Page): Locator => region(page, "构建");
export const workOf = (page: Page): Locator => region(page, "作品");

export function versionOf(page: Page, number: number): Locator {
  return workOf(page).getByRole("listitem", { name: `第 ${number} 版` });
}

export async function fillProjectOf(page: Scope, kind: string): Promise<Target> {
  const form = await fillProject(page);
  await form.getByRole("radio", { name: kind }).click();
  return form;
}

export async function openSettings(page: Page): Promise<void> {
  await page.getByRole("link", { name: "项目设置" }).click();
  await region(page, "项目类型").waitFor();
}

export async function showFoot(page: Page): Promise<void> {
  await button(page, "一键提交审核").waitFor();
  await button(page, "去发布").click();
}

/** Waits until the desktop's and the phone's screenshot can be seen. */
export async function expectShots(page: Page): Promise<void> {
  const shots = jobOf(page).locator("figure img");
  await expect(shots).toHaveCount(2);
  await shots.evaluateAll((all: HTMLImageElement[]) =>
    Promise.all(all.map((shot) => shot.decode())),
  );
}

export function chooseCover(page: Page, name: string, buffer: Buffer): Promise<void> {
  return field(page, "封面图片").setInputFiles({ name, mimeType: "image/png", buffer });
}

/** Leaves the dialog open. */
export async function fillDetails(page: Page, cover: Buffer): Promise<Target> {
  await button(page, "一键提交审核").click();
  await field(page, "作品名称").fill(DETAILS.title);
  await field(page, "作品简介").fill(DETAILS.summary);
  await chooseCover(page, "封面.png", cover);
  await page.getByRole("img", { name: "封面", exact: true }).waitFor();
  return dialog(page, "提交作品");
}

export async function expectSubmitted(page: Page, number: number): Promise<void> {
  await expect(jobOf(page)).toContainText(`第 ${number} 版已提交`, BUILT);
  await expect(versionOf(page, number)).toContainText("待审核");
}

export async function confirm(page: Page, label: string): Promise<void> {
  const question = page.getByRole("alertdialog");
  await button(question, label).click();
  await question.waitFor({ state: "hidden" });
}
