// What the starter projects' tests and their covers' script share.

import { expect, type Page } from "@playwright/test";
import { button } from "../support/steps.ts";

export const starterRoot = new URL("../../../resources/starter/learning/", import.meta.url);

/** Makes chance repeatable. Runs in the page. */
export function seedRandom() {
  let state = 20_260_214;
  Math.random = () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

declare const player: { x: number; y: number; vy: number };
declare const clouds: { x: number; y: number }[];
declare const GRAVITY: number;

/** Plays 汤圆奔月 in the page, by pointing at the highest cloud within the jump's reach. */
export function steerTangyuan() {
  setInterval(() => {
    const peak = player.y + Math.max(0, player.vy) ** 2 / (2 * GRAVITY);
    const cloud = clouds.findLast(({ y }) => y < peak - 15);
    if (cloud)
      dispatchEvent(new PointerEvent("pointermove", { clientX: innerWidth / 2 + cloud.x }));
  }, 16);
}

async function drag(page: Page, from: [number, number], to: [number, number]): Promise<void> {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to);
  await page.mouse.up();
}

async function playKaleidoscope(page: Page): Promise<void> {
  const picture = () => page.locator("canvas").evaluate((c: HTMLCanvasElement) => c.toDataURL());
  await button(page, "清空").click();
  const blank = await picture();
  await drag(page, [850, 300], [1000, 250]);
  const drawn = await picture();
  expect(drawn).not.toBe(blank);
  await page.getByRole("slider").fill("6");
  expect([blank, drawn]).not.toContain(await picture());
  const [saved] = await Promise.all([
    page.waitForEvent("download"),
    button(page, "保存图片").click(),
  ]);
  expect(await saved.failure()).toBeNull();
  await button(page, "撤销").click();
  expect(await picture()).toBe(blank);
}

async function playBand(page: Page): Promise<void> {
  const pitches: number[] = [];
  await page.exposeFunction("heard", (pitch: number) => pitches.push(Math.round(pitch)));
  await page.evaluate(`{
    const slide = AudioParam.prototype.exponentialRampToValueAtTime;
    AudioParam.prototype.exponentialRampToValueAtTime = function (value, time) {
      if (value > 1) heard(value);
      return slide.call(this, value, time);
    };
  }`);
  await page.keyboard.press("6");
  await button(page, "清空").click();
  await button(page, "高音哆 第 2 格").click();
  await expect.poll(() => pitches).toEqual([262, 524]);
  await expect(page.locator("#score")).toContainText('".x.............."');
  await button(page, "播放").click();
  // The song follows the audio clock, which is not Playwright's.
  while (pitches.length < 3) await page.clock.runFor(25);
  expect(pitches).toEqual([262, 524, 524]);
}

async function playMoonJump(page: Page): Promise<void> {
  await page.keyboard.press("Enter");
  await page.keyboard.down("ArrowLeft");
  await page.clock.runFor(200);
  await page.keyboard.up("ArrowLeft");
  expect(await page.evaluate("player.x")).toBeLessThan(-30);
  await page.evaluate(steerTangyuan);
  // Drawing every frame of a whole game would take minutes without a graphics card.
  await page.evaluate("draw = () => {}");
  while (await page.evaluate("playing")) await page.clock.runFor(1000);
  await expect(page.getByRole("heading", { name: "到月亮啦！" })).toBeVisible();
}

async function playUniverse(page: Page): Promise<void> {
  await page.clock.runFor(50);
  await expect(page.getByText("天体 6 个 · 碰撞 0 次")).toBeVisible();
  // Straight at the sun, from nearer than any planet.
  await drag(page, [794, 305], [794, 400]);
  await page.clock.runFor(20);
  await expect(page.getByText("天体 7 个 · 碰撞 0 次")).toBeVisible();
  await page.clock.runFor(300);
  await expect(page.getByText("天体 6 个 · 碰撞 1 次")).toBeVisible();
  await button(page, "三体").click();
  await page.clock.runFor(50);
  await expect(page.getByText("天体 3 个 · 碰撞 0 次")).toBeVisible();
}

/** By folder. `start` names the button that sets it going, where it waits for one. */
export const games: Record<string, { start?: string; play: (page: Page) => Promise<void> }> = {
  kaleidoscope: { play: playKaleidoscope },
  "jelly-band": { start: "播放", play: playBand },
  "moon-jump": { start: "出发", play: playMoonJump },
  "pocket-universe": { play: playUniverse },
};
