// A profile follows its account: to the launcher, to the server and to the next computer.

import { rmSync } from "node:fs";
import { expect, type Locator, type Page } from "@playwright/test";
import { test } from "../support/browser.ts";
import {
  accountMenu,
  button,
  chooseServer,
  field,
  greeting,
  logIn,
  openLogin,
} from "../support/steps.ts";
import { HONG, joinSchool, refused } from "./people.ts";

/** An EXIF segment whose one entry says: turn a quarter clockwise. */
const TURN_CLOCKWISE = Buffer.from(
  [
    "ffe10022",
    "457869660000",
    "4d4d002a00000008",
    "0001",
    "011200030000000100060000",
    "00000000",
  ].join(""),
  "hex",
);

/** As a phone stores a portrait, on its side: green, red, blue and green from left to right. */
async function sidewaysPhoto(page: Page): Promise<Buffer> {
  const url = await page.evaluate(() => {
    const canvas = Object.assign(document.createElement("canvas"), { width: 800, height: 400 });
    const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
    for (const [index, colour] of ["#0f0", "#f00", "#00f", "#0f0"].entries()) {
      pen.fillStyle = colour;
      pen.fillRect(index * 200, 0, 200, 400);
    }
    return canvas.toDataURL("image/jpeg");
  });
  const jpeg = Buffer.from(url.slice(url.indexOf(",") + 1), "base64");
  return Buffer.concat([jpeg.subarray(0, 2), TURN_CLOCKWISE, jpeg.subarray(2)]);
}

/** Upright and cropped to its middle, that photo is red above blue. */
async function expectUpright(picture: Locator): Promise<void> {
  const corners = await picture.evaluate(async (image: HTMLImageElement) => {
    await image.decode();
    const pen = new OffscreenCanvas(10, 10).getContext("2d") as OffscreenCanvasRenderingContext2D;
    pen.drawImage(image, 0, 0, 10, 10);
    const colourAt = (x: number, y: number) => {
      const channels = [...pen.getImageData(x, y, 1, 1).data.slice(0, 3)];
      return ["red", "green", "blue"][channels.indexOf(Math.max(...channels))];
    };
    return [colourAt(1, 1), colourAt(8, 1), colourAt(1, 8), colourAt(8, 8)];
  });
  expect(corners).toEqual(["red", "red", "blue", "blue"]);
}

test("a name and a phone's photo reach the next computer", async ({
  app,
  page,
  computer,
  school,
}) => {
  const account = page.getByRole("button", { name: "账号：" });
  const choose = (name: string, buffer: Buffer) =>
    page.getByLabel("头像图片").setInputFiles({ name, mimeType: "image/jpeg", buffer });
  await joinSchool(page, school);
  await accountMenu(page, "个人资料");

  await test.step("what is no picture and no age is refused", async () => {
    await choose("作业.jpg", Buffer.from("这不是图片"));
    await refused(page, /图片/);
    await field(page, "年龄").fill("十二");
    await button(page, "保存").click();
    await refused(page, /整数/);
    await app.screenshot("refused");
  });

  await test.step("the photo is turned and cropped, and the details are saved", async () => {
    await choose("自拍.jpg", await sidewaysPhoto(page));
    await expectUpright(account.locator("img"));
    await field(page, "姓名").fill("李红");
    await field(page, "年龄").fill("12");
    await page.getByRole("combobox", { name: "性别" }).click();
    await page.getByRole("option", { name: "女" }).click();
    await button(page, "保存").click();
    await expect(account).toHaveText("账号：李红");
    await app.screenshot("saved");

    const get = await school.readerFor(HONG);
    await expect
      .poll(() => get("/api/profile"))
      .toMatchObject({ name: "李红", age: 12, gender: "female", avatar: expect.any(String) });
  });

  await test.step("another computer does not ask again", async () => {
    await app.quit();
    rmSync(computer.dataDir, { recursive: true });
    await app.start();
    await openLogin(page);
    await chooseServer(page, school.address);
    await logIn(page, HONG);
    await greeting(page, "李红").waitFor();
    await expectUpright(account.locator("img"));
    await app.screenshot("launcher");

    await accountMenu(page, "个人资料");
    await expect(field(page, "年龄")).toHaveValue("12");
    await button(page, "移除头像").click();
    await expect(account).toHaveText("账号：李李红");
  });
});
