// Publishing in the real window, whose engine redraws the cover and whose bridge carries it.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { draw } from "../../doubles/media/pictures.ts";
import { DETAILS, NO_BROWSER } from "../../host/support/publish.ts";
import { writeFiles } from "../agent-tools/panel.ts";
import { button, dialog, field, signIn, submit } from "../support/steps.ts";
import { test as base } from "../support/window.ts";
import { BUILT, fillProjectOf } from "./page.ts";

const test = base.extend({
  computer: async ({ computer }, use) => {
    computer.setEnv(NO_BROWSER);
    await use(computer);
  },
});

test("a version with a cover and one without are submitted", async ({ app, computer }) => {
  const cover = join(computer.home, "封面.webp");
  writeFileSync(cover, await draw(7, [2000, 1125], "webp"));
  const submitted = (number: number) =>
    expect(() => app.getByText(`第 ${number} 版由你自己审核`).waitFor()).toPass(BUILT);

  await signIn(app, "创建账号");
  await submit(await fillProjectOf(app, "小程序"), "创建");
  await app.getByRole("link", { name: "项目设置" }).click();
  await button(app, "一键提交审核").click();
  await field(app, "作品简介").fill(DETAILS.summary);
  await app.chooseFile("封面图片", cover);
  await expect.poll(() => app.pictureWidth("[role=dialog]")).toBe(1600);
  await submit(dialog(app, "提交作品"), "提交审核");
  await submitted(1);

  writeFiles(computer, { "说明.md": "第二版" });
  await app.getByText("第 1 版已提交").waitFor();
  await button(app, "一键提交审核").click();
  await submitted(2);
  await button(app, "开始审核").click();
  await button(app, "说明.md").waitFor();
  await app.screenshot("review");
  await submit(dialog(app, "审核"), "通过并发布");
  await app.getByRole("switch", { name: "在局域网里分享" }).click();
  await app.getByRole("img", { name: "二维码" }).waitFor();
  await app.screenshot("published");
});
