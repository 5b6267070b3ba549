// A new server's projects, as a pupil gets them: saved, unpacked, played, and changed as they ask.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, type Page } from "@playwright/test";
import { joinSchool } from "../accounts/people.ts";
import { test } from "../support/browser.ts";
import { button } from "../support/steps.ts";
import { unzip } from "../support/zip.ts";
import { downloadPanel, openLearning, openLesson, STARTERS, saveAs } from "./shelf.ts";
import { games, seedRandom } from "./starter-play.ts";

/** How every README words a change to the code. */
const EDIT = /把 `([^`]+)` 改成 `([^`]+)`/g;

/** Gives the page a clock that only the test moves, and collects what goes wrong in it. */
async function watch(page: Page): Promise<string[]> {
  const problems: string[] = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => {
    if (["error", "warning"].includes(message.type())) problems.push(message.text());
  });
  page.on("request", (request) => {
    if (!request.url().startsWith("file:")) problems.push(`Needs the network: ${request.url()}`);
  });
  await page.addInitScript(seedRandom);
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(60_000);
  return problems;
}

for (const { folder, title, summary } of STARTERS) {
  test(`${folder} runs, answers its player, and takes each step of its README`, async ({
    app,
    page,
    browser,
    computer,
    school,
  }) => {
    const game = games[folder];
    if (!game) throw new Error(`starter-play.ts cannot play ${folder}`);

    await joinSchool(page, school);
    await openLearning(page);
    await page.getByText("共 4 个项目").waitFor();
    await openLesson(page, title);
    await expect(page.getByText(summary.slice(0, 10))).toHaveCount(1);
    for (const name of ["你会学到", "跟着做", "挑战"])
      await expect(page.getByRole("heading", { name, exact: true })).toBeVisible();
    await expect(page.getByRole("article")).toContainText("由 AI 模型编写");
    await app.screenshot(folder);
    const path = join(computer.home, "项目.zip");
    await saveAs(page, path);
    await downloadPanel(page).getByText("已保存到电脑").waitFor();
    const unpacked = join(unzip(computer, readFileSync(path)), title);
    const address = pathToFileURL(join(unpacked, "index.html")).href;

    await using own = await browser.newPage();
    const problems = await watch(own);
    await own.goto(address);
    await expect(own).toHaveTitle(title);
    await game.play(own);
    expect(problems).toEqual([]);

    const edits = [...readFileSync(join(unpacked, "README.md"), "utf8").matchAll(EDIT)];
    expect(edits.length).toBeGreaterThanOrEqual(5);
    const scripts = readdirSync(unpacked)
      .filter((name) => name.endsWith(".js"))
      .map((name) => ({ name, source: readFileSync(join(unpacked, name), "utf8") }));
    for (const [step, from = "", to = ""] of edits) {
      await test.step(step, async () => {
        const places = scripts.flatMap(({ source }) => source.split(from).slice(1));
        expect(places, "places where the text is found").toHaveLength(1);
        for (const { name, source } of scripts)
          writeFileSync(join(unpacked, name), source.split(from).join(to));
        await own.goto(address);
        if (game.start) await button(own, game.start).click();
        await own.clock.runFor(300);
        expect(problems).toEqual([]);
      });
    }
  });
}
