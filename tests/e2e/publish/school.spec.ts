// A pupil submits to a school's server, from a computer with no browser for the preflight.

import { expect } from "@playwright/test";
import { draw } from "../../doubles/media/pictures.ts";
import type { Work } from "../../host/support/bridge.ts";
import { createWork, DETAILS, NO_BROWSER, review } from "../../host/support/publish.ts";
import { HONG, joinSchool, refused } from "../accounts/people.ts";
import { test as base } from "../support/browser.ts";
import { button, dialog, field, openCode, submit } from "../support/steps.ts";
import {
  BUILT,
  confirm,
  expectSubmitted,
  fillDetails,
  fillProjectOf,
  jobOf,
  openSettings,
  showFoot,
  workOf,
} from "./page.ts";

const MOST_WORKS = 50;
const REASON = "按钮在手机上太小了。\n<b>改大一点</b>再交。";

const test = base.extend({
  computer: async ({ computer }, use) => {
    computer.setEnv(NO_BROWSER);
    await use(computer);
  },
});

test("a pupil makes room, hears why a version was rejected, and gets a link", async ({
  app,
  page,
  school,
}) => {
  const [job, work] = [jobOf(page), workOf(page)];
  const admin = await school.admin();
  await joinSchool(page, school);
  const pupil = await school.signIn(HONG);
  await openCode(page);
  await submit(await fillProjectOf(page, "小程序"), "创建");
  await openSettings(page);

  async function stored(): Promise<Work> {
    const works = await pupil.ask<Work[]>("GET", "/api/projects");
    const found = works.find(({ title }) => title === DETAILS.title);
    if (!found) throw new Error("The server has no such work.");
    return found;
  }

  await test.step("only games and apps are published", async () => {
    for (const [kind, buttons] of [
      ["自定义项目", 0],
      ["小程序", 1],
    ] as const) {
      await page.getByRole("combobox", { name: "类型" }).click();
      await page.getByRole("option", { name: kind }).click();
      await expect(page.getByRole("combobox", { name: "类型" })).toHaveText(kind);
      await expect(page.getByRole("button", { name: "一键提交审核" })).toHaveCount(buttons);
    }
    await button(page, "导出").click();
    await expect(page.getByRole("alertdialog")).toContainText("以你的权限");
    await app.screenshot("trust");
    await confirm(page, "取消");
  });

  await test.step("with no room, another work is deleted", async () => {
    for (let count = 1; count <= MOST_WORKS; count++)
      await createWork(pupil, { title: `练习 ${count}` });
    await submit(await fillDetails(page, await draw(5, [640, 360])), "提交审核");
    await expect(job.getByRole("alert")).toContainText(`${MOST_WORKS} 个作品`, BUILT);
    await app.screenshot("no-room");
    await button(job, "删除不用的作品").click();
    const works = page.getByRole("dialog", { name: "我提交过的作品" });
    await works.getByRole("listitem").first().waitFor();
    await app.screenshot("own-works");
    await button(works.getByRole("listitem").first(), "删除作品").click();
    await confirm(page, "删除");
    await expect(works.getByRole("listitem")).toHaveCount(MOST_WORKS - 1);
    await submit(works, "关闭");
    await button(job, "重试").click();
    await submit(dialog(page, "提交作品"), "提交审核");
    await expectSubmitted(page, 1);
  });

  await test.step("the rejection's reason reaches its author", async () => {
    await expect(job).toContainText("跳过了预检");
    await expect(work).toContainText("在等老师审核");
    await expect(work.getByRole("button", { name: "开始审核" })).toBeHidden();
    await showFoot(page);
    await app.screenshot("waiting");
    await review(admin, await stored(), REASON);
    await expect(work.getByRole("status")).toContainText(REASON);
    await app.screenshot("rejected");
  });

  await test.step("an approved version has a link for the school", async () => {
    await button(page, "一键提交审核").click();
    await expectSubmitted(page, 2);
    const { link } = await review(admin, await stored());
    await expect(work).toContainText("能连上学校服务器的人");
    await expect(field(page, "作品链接")).toContainText(new URL(link ?? "").pathname);
    await expect(work.getByRole("switch")).toBeHidden();
    await button(job, "收起").click();
    await expect(job).toBeHidden();
    await showFoot(page);
    await app.screenshot("published");
  });

  await test.step("what changed elsewhere is shown, and asked about again", async () => {
    const path = `/api/projects/${(await stored()).id}`;
    await admin.ask("PUT", `${path}/live`, {
      version: null,
      expected: 2,
      reason: "里面有同学的电话。",
    });
    await button(work, "撤回").click();
    await confirm(page, "撤回");
    await expect(work).toContainText("里面有同学的电话。");
    await expect(work.getByRole("button", { name: "发布这一版" })).toBeHidden();
    await app.screenshot("taken-down");

    await pupil.ask("DELETE", path);
    await button(page, "一键提交审核").click();
    await refused(page, /已经没有这个作品/);
    await expect(work).toBeHidden();
    await app.screenshot("conflict");
    await button(job, "再提交一次").click();
    await expect(field(page, "作品名称")).toHaveValue(DETAILS.title);
  });
});
