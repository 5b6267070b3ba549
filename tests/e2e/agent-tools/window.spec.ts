// The browser panel in the real window, whose engine is not the page's.

import { expect } from "@playwright/test";
import { button, composer, setUpConversation } from "../support/steps.ts";
import { test } from "../support/window.ts";
import { TINTS, tintOf, webPage, writeFiles } from "./panel.ts";

const PAGE = webPage(
  "点一下",
  "peach",
  `<h1>点一下，再按个键</h1>
<script>
  onclick = () => { document.body.style.background = "rgb(${TINTS.mint})"; say("点到了"); };
  onkeyup = ({ key }) => say("松开 " + key);
</script>`,
);

async function pixelInPanel(png: string): Promise<number[]> {
  const image = await createImageBitmap(await (await fetch(`data:image/png;base64,${png}`)).blob());
  const context = new OffscreenCanvas(1, 1).getContext("2d");
  context?.drawImage(image, 100 - image.width, -image.height / 2);
  return [...(context?.getImageData(0, 0, 1, 1).data ?? [])];
}

test("the window shows the page, and passes on a click and a key", async ({
  app,
  computer,
  model,
  page,
}) => {
  await setUpConversation(app, model.baseUrl);
  writeFiles(computer, { "index.html": PAGE });
  await button(app.getByRole("navigation"), "预览").click();
  // The window's own screenshot, decoded by Chromium, shows what a user would see.
  const tint = async () =>
    tintOf(await page.evaluate(pixelInPanel, (await app.capture()).toString("base64")));
  await expect.poll(tint).toBe("peach");
  await button(app, "刷新").waitFor();

  const surface = app.getByRole("application", { name: "网页" });
  await surface.click();
  await expect.poll(tint).toBe("mint");
  await surface.press("Escape");
  await app.getByRole("heading", { name: "松开 Escape" }).waitFor();
  await app.screenshot("preview");

  await button(app, "选取元素，告诉智能体").click();
  await app.getByRole("application", { name: "选取元素" }).click();
  await expect.poll(() => composer(app).inputValue()).toContain("这个元素");
});
