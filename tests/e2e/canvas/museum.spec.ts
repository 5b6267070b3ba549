// 获取灵感, with the prompts that every server starts with.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { draw } from "../../doubles/media/index.ts";
import { test } from "../support/browser.ts";
import { REPOSITORY } from "../support/computer.ts";
import { button } from "../support/steps.ts";
import { openStudio } from "./gallery.ts";
import { startBlank } from "./studio.ts";

type Starter = Record<"title" | "prompt" | "scene" | "style" | "author" | "licence", string>;

const STARTERS: Starter[] = JSON.parse(
  readFileSync(join(REPOSITORY, "resources/starter/museum.json"), "utf8"),
);

test("a prompt is found, read and taken to the draft, and nothing is sent", async ({
  app,
  page,
  school,
  vendor,
}) => {
  const cards = page.getByRole("list", { name: "提示词" }).getByRole("button");
  const search = page.getByRole("searchbox", { name: "搜索灵感" });
  const drawer = page.getByRole("dialog");
  const [wanted] = STARTERS as [Starter];
  const titles = () => cards.evaluateAll((all) => all.map((card) => card.ariaLabel));

  await openStudio(page, school, vendor);
  await startBlank(page, "读书节");
  const asked = (await vendor.requests()).length;

  await test.step("scrolling brings the next page", async () => {
    await page.getByRole("link", { name: "获取灵感" }).click();
    await expect(cards).toHaveCount(24);
    await app.screenshot("covers");
    await cards.last().scrollIntoViewIfNeeded();
    await expect.poll(titles).toEqual(STARTERS.map(({ title }) => title));
  });

  await test.step("filters count what they would leave, and combine", async () => {
    let left = STARTERS;
    for (const [name, key] of [
      ["场景", "scene"],
      ["风格", "style"],
    ] as const) {
      left = left.filter((starter) => starter[key] === wanted[key]);
      await page.getByRole("combobox", { name }).click();
      await page.getByRole("option", { name: `${wanted[key]}（${left.length}）` }).click();
      await expect.poll(titles).toEqual(left.map(({ title }) => title));
    }
  });

  await test.step("a search that finds nothing leads back", async () => {
    await search.fill("没有这样的词");
    await page.getByText("没有找到相关的提示词").waitFor();
    await app.screenshot("nothing");
    await button(page, "查看全部").click();
    await expect(search).toHaveValue("");
    await expect(page.getByText(`共 ${STARTERS.length} 条`)).toBeVisible();
  });

  await test.step("an entry with a picture shows it", async () => {
    const admin = await school.admin();
    const path = "/api/admin/museum/prompts/dusk";
    const fields = { ...wanted, title: "山里的黄昏", pictureRights: "作者本人同意" };
    await admin.ask("PUT", path, { ...fields, revision: 0 });
    const { revision } = await admin.ask<{ revision: number }>(
      "PUT",
      `${path}/picture`,
      await draw(0, [900, 900]),
    );
    await admin.ask("POST", `${path}/review`, { revision, publish: true });
    await search.fill(wanted.prompt.slice(0, 6));
    await expect(page.getByRole("listitem").first().locator("img")).toHaveJSProperty(
      "naturalWidth",
      512,
    );
    await app.screenshot("with-picture");
    await cards.first().click();
    await expect(drawer.getByRole("img", { name: fields.title })).toHaveJSProperty(
      "naturalWidth",
      900,
    );
    await app.screenshot("drawer-with-picture");
    await page.keyboard.press("Escape");
    await expect(cards.first()).toBeFocused();
  });

  await test.step("the drawer has all of it, and fills the draft", async () => {
    await button(page, wanted.title).press("Enter");
    for (const text of [wanted.prompt, wanted.author, wanted.licence])
      await expect(drawer).toContainText(text);
    await app.screenshot("drawer");
    await button(drawer, "使用此 Prompt").click();
    await expect(page.getByRole("textbox", { name: "消息" })).toHaveValue(wanted.prompt);
    expect(await vendor.requests()).toHaveLength(asked);
  });
});
