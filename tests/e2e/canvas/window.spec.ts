// Works in the real window, whose engine decodes pictures and video in its own way.

import { expect } from "@playwright/test";
import { button, dialog, submit } from "../support/steps.ts";
import { test } from "../support/window.ts";
import { generate, openStudio } from "./gallery.ts";
import { entry, startBlank } from "./studio.ts";

// Video takes another way to the screen without one.
for (const graphicsCard of [true, false]) {
  test.describe(graphicsCard ? "with a graphics card" : "with none", () => {
    test.use({ graphicsCard });

    test("the window shows a picture, and plays and seeks a video", async ({
      app,
      school,
      vendor,
    }) => {
      const viewer = dialog(app, "查看作品");
      const screenshot = (name: string) =>
        app.screenshot(graphicsCard ? name : `${name}-in-software`);
      const video = () => app.video("[role=dialog]");

      await openStudio(app, school, vendor);
      await app.getByRole("link", { name: "获取灵感" }).click();
      await app.getByText("共 30 条").waitFor();
      await screenshot("museum");
      await app.getByRole("link", { name: "新建" }).click();

      await startBlank(app, "黄昏");
      await entry(app, "主体").fill("落日和远山");
      await generate(app, "1 张图片");
      await button(app, "查看图片 黄昏 1").click();
      await expect.poll(() => app.pictureWidth("[role=dialog]")).toBe(1328);
      await screenshot("picture");
      await submit(viewer, "关闭");

      await app.getByRole("radio", { name: "视频" }).click();
      await generate(app, "5 秒视频");
      // Made from words alone, it has no thumbnail, and its tile shows its first frame.
      await expect.poll(() => app.video("main")).toMatchObject({ videoWidth: 640, paused: true });
      await screenshot("tiles");
      await button(app, "查看视频 黄昏 2").click();
      await expect.poll(async () => (await video()).currentTime ?? 0).toBeGreaterThan(0);
      await button(viewer, "暂停").click();
      await button(viewer, "播放").waitFor();
      const progress = viewer.getByRole("slider", { name: "播放进度" });
      await progress.press("Home");
      await expect
        .poll(video)
        .toEqual({ videoWidth: 640, currentTime: 0, paused: true, seeking: false });
      // A click lands in the middle.
      await progress.click();
      await expect
        .poll(video)
        .toMatchObject({ currentTime: expect.closeTo(2.5, 0), seeking: false });
      await screenshot("video");
    });
  });
}
