// What has been made: looking at it closely, comparing it, and taking it elsewhere.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, type Locator } from "@playwright/test";
import { CLIP, draw } from "../../doubles/media/index.ts";
import { test } from "../support/browser.ts";
import { button, dialog, fillProject, PROJECT, submit } from "../support/steps.ts";
import { generate, openStudio } from "./gallery.ts";
import { entry, startBlank } from "./studio.ts";

const NAME = "山里的黄昏";

/** Where a picture lies in its pane, as left, top and width. */
function placeOf(picture: Locator): Promise<number[]> {
  return picture.evaluate((it: HTMLElement) => [it.offsetLeft, it.offsetTop, it.offsetWidth]);
}

test("works are viewed, compared, saved, and sent to a Code project", async ({
  app,
  page,
  computer,
  school,
  vendor,
}) => {
  const gallery = page.getByRole("region", { name: "作品库" });
  const tiles = gallery.getByRole("listitem");
  const viewer = page.getByRole("dialog", { name: "查看作品" });
  const scale = page.getByRole("status", { name: "缩放比例" });
  const sending = dialog(page, "发送到 Code 项目");
  const showGallery = () => page.getByRole("radio", { name: /^作品/ }).click();
  const made = (index: number) => vendor.media.jobs[index]?.results[0]?.bytes;

  await test.step("four pictures, an upload and a video, newest first", async () => {
    await openStudio(page, school, vendor);
    await startBlank(page, NAME);
    await entry(page, "主体").fill("落日和远山");
    await page.getByRole("radio", { name: "4 张" }).click();
    await generate(page, "4 张图片");
    const photo = { name: "写生.png", mimeType: "image/png", buffer: await draw(5, [900, 600]) };
    await page.locator("input[type=file]").last().setInputFiles(photo);
    await button(page, "去掉参考图").waitFor();

    await button(page, `查看图片 ${NAME} 2`).click();
    await submit(viewer, "做成视频");
    await entry(page, "主体").fill("太阳落山");
    await generate(page, "5 秒视频");
    await showGallery();
    const names = [`${NAME} 5`, "写生上传", ...[4, 3, 2, 1].map((number) => `${NAME} ${number}`)];
    await expect(tiles).toHaveText(names);
    await expect(gallery.locator("img")).toHaveCount(6);
    await app.screenshot("gallery");
    await gallery.getByRole("radio", { name: "图片" }).click();
    await expect(tiles).toHaveText(names.slice(2));
  });

  await test.step("the keyboard turns, zooms and pans, and the wheel zooms at the pointer", async () => {
    await button(gallery, `查看图片 ${NAME} 4`).press("Enter");
    await expect(viewer.getByRole("region", { name: "画面" })).toBeFocused();
    await page.keyboard.press("ArrowRight");
    const picture = viewer.getByRole("img", { name: `${NAME} 3` });
    await expect(picture).toHaveJSProperty("naturalWidth", 1328);
    await expect(viewer).toContainText("1328 × 1328");
    await app.screenshot("viewer");

    const fitted = await placeOf(picture);
    await page.keyboard.press("1");
    await expect(scale).toHaveText("100%");
    const [left = 0, top = 0] = await placeOf(picture);
    await page.keyboard.press("ArrowDown");
    await expect.poll(() => placeOf(picture)).toEqual([left, top - 80, 1328]);

    const under = async () => {
      const { x = 0, width = 1 } = (await picture.boundingBox()) ?? {};
      return (300 - x) / width;
    };
    const before = await under();
    await page.mouse.move(300, 200);
    await page.mouse.wheel(0, -160);
    await expect(scale).toHaveText("141%");
    expect(await under()).toBeCloseTo(before, 2);
    await button(viewer, "适合窗口（0）").click();
    await expect.poll(() => placeOf(picture)).toEqual(fitted);
  });

  await test.step("saving gives the vendor's very bytes", async () => {
    const saving = page.waitForEvent("download");
    await button(viewer, "保存到电脑").click();
    const saved = await saving;
    expect(saved.suggestedFilename()).toBe(`${NAME} 3.png`);
    expect(made(2)?.equals(readFileSync(await saved.path()))).toBe(true);
  });

  await test.step("a batch is compared in one step, and closing returns the focus", async () => {
    await button(viewer, "对比同批的 4 张").click();
    await expect(page.getByRole("figure").getByRole("img")).toHaveCount(4);
    await app.screenshot("batch");
    await submit(dialog(page, "对比作品"), "关闭");
    await expect(tiles.first().getByRole("button")).toBeFocused();
  });

  await test.step("compared pictures move together", async () => {
    await button(gallery, "对比").click();
    for (const number of [1, 4]) await button(gallery, `选择 ${NAME} ${number}`).click();
    await app.screenshot("choosing");
    await button(gallery, "并排对比").click();
    const figures = page.getByRole("dialog", { name: "对比作品" }).getByRole("figure");
    const [one, other] = [figures.first().getByRole("img"), figures.last().getByRole("img")];
    for (const picture of [one, other])
      await expect(picture).toHaveJSProperty("naturalWidth", 1328);
    await button(page, "原始大小").click();
    await expect(scale).toHaveText("100%");
    const [left = 0, top = 0] = await placeOf(other);
    await page.mouse.move(300, 300);
    await page.mouse.down();
    await page.mouse.move(360, 340, { steps: 2 });
    await page.mouse.up();
    for (const picture of [one, other])
      await expect.poll(() => placeOf(picture)).toEqual([left + 60, top + 40, 1328]);
    await app.screenshot("compare");
    await button(figures.first(), "选这件").click();
  });

  await test.step("a work's form comes back", async () => {
    await submit(viewer, "恢复表单");
    await expect(page.getByRole("radio", { name: "4 张" })).toBeChecked();
    expect(await entry(page, "主体").inputValue()).toBe("落日和远山");
    await button(page, "去掉参考图").waitFor({ state: "hidden" });
  });

  await test.step("with no project, sending leads to Code", async () => {
    await button(page, `查看图片 ${NAME} 1`).click();
    await button(viewer, "发送到 Code 项目").click();
    await button(sending, "去 Code 新建项目").waitFor();
    await app.screenshot("no-project");
    const canvas = page.url();
    await button(sending, "去 Code 新建项目").click();
    await submit(await fillProject(page), "创建");
    await button(page, "新建智能体").waitFor();
    await page.goto(canvas);
  });

  await test.step("a picture and a video land in the project, where the video plays", async () => {
    // A school's pupil has a folder of their own.
    const [own = ""] = readdirSync(computer.projectsDir);
    const inAssets = (name: string) =>
      readFileSync(join(computer.projectsDir, own, PROJECT, "assets", name));
    async function send(name: string): Promise<void> {
      await button(viewer, "发送到 Code 项目").click();
      await button(sending, "发送").click();
      await sending.getByText(`已放进“${PROJECT}”：assets/${name}`).waitFor();
    }

    await showGallery();
    await button(gallery, `查看图片 ${NAME} 1`).click();
    await send(`${NAME} 1.png`);
    await app.screenshot("sent");
    await submit(sending, "完成");
    expect(made(0)?.equals(inAssets(`${NAME} 1.png`))).toBe(true);

    await button(viewer, "下一件").click();
    await button(viewer, "暂停").click();
    await viewer.getByRole("slider", { name: "播放进度" }).press("Home");
    await page.keyboard.press("ArrowRight");
    await expect(viewer.locator("video")).toHaveJSProperty("currentTime", 1);
    await app.screenshot("video");
    await send(`${NAME} 5.mp4`);
    expect(CLIP.equals(inAssets(`${NAME} 5.mp4`))).toBe(true);

    await button(sending, "打开项目").click();
    await button(page, "新建智能体").waitFor();
    await page.keyboard.press("Control+e");
    for (const name of ["assets", `${NAME} 5.mp4`])
      await page.getByRole("treeitem", { name, exact: true }).click();
    const preview = page.getByRole("region", { name: "文件预览" });
    await button(preview, "播放").click();
    await expect(preview).toContainText(/0:0[1-4] \/ 0:05/);
    await app.screenshot("in-code");
  });
});
