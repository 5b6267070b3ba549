// Retakes the starter projects' covers: `node e2e/learning/starter-covers.ts [FOLDER…]` in `tests`.
import { fileURLToPath } from "node:url";
import { chromium, type Page } from "@playwright/test";
import sharp from "sharp";
import config from "../../playwright.config.ts";

const root = new URL("../../../resources/starter/learning/", import.meta.url);

/** Plays each project up to the moment that its cover shows. */
const scenes: Record<string, (page: Page) => Promise<void>> = {
  async kaleidoscope(page) {
    await page.clock.runFor(2000);
  },
};

/** Makes chance repeatable, so that a cover changes only with its project. */
function seedRandom() {
  let state = 20_260_214;
  Math.random = () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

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
