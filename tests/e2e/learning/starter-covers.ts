// Retakes the starter projects' covers: `node e2e/learning/starter-covers.ts [FOLDER…]` in `tests`.
import { fileURLToPath } from "node:url";
import { chromium, type Page } from "@playwright/test";
import sharp from "sharp";
import config from "../../playwright.config.ts";
import { starterRoot as root, seedRandom, steerTangyuan } from "./starter-play.ts";

/** Plays each project up to the moment that its cover shows. */
const scenes: Record<string, (page: Page) => Promise<void>> = {
  async kaleidoscope(page) {
    await page.clock.runFor(2000);
  },
  async "jelly-band"(page) {
    await page.getByRole("button", { name: "播放" }).click();
    // The song follows the audio clock, and the dance the animation clock; neither is Playwright's.
    await page.evaluate(() => {
      new MutationObserver(() => {
        if (!document.querySelector(".cell:nth-of-type(9).now")) return;
        for (const animation of document.getAnimations()) {
          if (Number(animation.currentTime) > 50) continue;
          animation.pause();
          animation.currentTime = 130;
        }
      }).observe(document.body, { subtree: true, attributeFilter: ["class"] });
    });
    const ninth = page.locator(".cell:nth-of-type(9).now");
    while ((await ninth.count()) === 0) await page.clock.runFor(25);
  },
  async "moon-jump"(page) {
    await page.getByRole("button", { name: "出发" }).click();
    await page.evaluate(steerTangyuan);
    const launched = "player.vy > JUMP_SPEED && player.vy < DRUM_SPEED - 3";
    while (!(await page.evaluate(`!playing || (${launched})`))) await page.clock.runFor(16);
  },
  async "pocket-universe"(page) {
    for (let i = 0; i < 4; i++) await page.getByRole("button", { name: "加一颗行星" }).click();
    await page.clock.runFor(4000);
    await page.mouse.move(470, 430);
    await page.mouse.down();
    await page.mouse.move(510, 480);
    await page.clock.runFor(32);
  },
};

const named = process.argv.slice(2);
const browser = await chromium.launch(config.use?.launchOptions);
try {
  for (const folder of named.length > 0 ? named : Object.keys(scenes)) {
    const scene = scenes[folder];
    if (!scene) throw new Error(`No ${folder}; choose from ${Object.keys(scenes).join(", ")}`);
    const page = await browser.newPage({ viewport: { width: 1280, height: 720 }, locale: "zh-CN" });
    await page.addInitScript(seedRandom);
    await page.clock.install({ time: 0 });
    await page.clock.pauseAt(60_000);
    await page.goto(new URL(`${folder}/index.html`, root).href);
    await scene(page);
    // A palette keeps the covers small; they are embedded in the server.
    const { size } = await sharp(await page.screenshot())
      .png({ palette: true, effort: 10 })
      .toFile(fileURLToPath(new URL(`${folder}/cover.png`, root)));
    console.log(`${folder}/cover.png: ${Math.round(size / 1000)} KB`);
    await page.close();
  }
} finally {
  await browser.close();
}
