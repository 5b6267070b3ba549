// The content policy allows HTTPS images for Learning's sake. A model's are still never fetched.

import { expect } from "@playwright/test";
import { designed } from "../../host/support/canvas.ts";
import { openStudio } from "../canvas/gallery.ts";
import { replied } from "../canvas/studio.ts";
import { test } from "../support/browser.ts";
import { answered, openCode, send, startCoding } from "../support/steps.ts";

const HOST = "https://pictures.example.test";
const REPLY = [
  `![甲](${HOST}/inline.png) ![乙][1] <img src="${HOST}/raw.png">`,
  `$\\includegraphics{${HOST}/formula.png}$`,
  `[1]: ${HOST}/reference.png`,
  "就是这些图。",
].join("\n\n");

test("Canvas and Code load no image that a model names", async ({ page, school, vendor }) => {
  const asked: string[] = [];
  await page.route(/example\.test/, (route) => {
    asked.push(route.request().url());
    return route.fulfill({ contentType: "image/png", body: "" });
  });

  await openStudio(page, school, vendor);
  vendor.script([designed({ reply: REPLY, extracted: { subject: REPLY } })]);
  await send(page, "画一只猫");
  await replied(page, "就是这些图。");

  await page.getByRole("link", { name: "返回首页" }).click();
  await openCode(page);
  await startCoding(page);
  vendor.script([{ steps: [{ text: REPLY }] }]);
  await send(page, `看看 ![丙](${HOST}/typed.png)`);
  await answered(page, "就是这些图。");
  await page.locator(".katex").waitFor();

  // Shows that an image would have been let through, and would have been seen here.
  await page.evaluate((src) => Object.assign(new Image(), { src }), `${HOST}/control.png`);
  await expect.poll(() => asked).toEqual([`${HOST}/control.png`]);
});
