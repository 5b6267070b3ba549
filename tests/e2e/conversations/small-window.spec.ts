// Working in a small window, where the conversation and the composer compete for room.

import { expect } from "@playwright/test";
import { bash, say, use, write } from "../../host/support/replies.ts";
import { answered, button, send, setUpConversation } from "../support/steps.ts";
import { draft, log, picture, test } from "./chat.ts";

test.use({ viewport: { width: 960, height: 600 } });

test("a request, a running step and the changes stay within reach", async ({
  app,
  page,
  model,
}) => {
  await setUpConversation(page, model.baseUrl);
  await page.getByRole("navigation").getByRole("button", { name: /^文件/ }).click();
  const pages = ["一", "二", "三", "四"].map((name) => write(`${name}.html`, name));
  const command = "seq -f 第%g行 80; sleep 600";
  model.script([say("你好。"), use(...pages, bash(command))]);
  await send(page, "你好");
  await answered(page, "你好。");
  await send(page, "做四个页面");
  const card = page.getByRole("region", { name: "等待确认" });

  await test.step("changes and the queue give way to the request", async () => {
    await card.waitFor();
    for (const text of ["再加个标题", "再加个按钮"]) await send(page, text);
    await page.getByLabel("选择图片").setInputFiles(picture("草图.png", 90));
    await draft(page).fill("一\n二\n三");
    await expect(card.getByText(command)).toBeInViewport({ ratio: 1 });
    await expect(card.getByRole("button", { name: "允许", exact: true })).toBeInViewport({
      ratio: 1,
    });
    await app.screenshot("crowded");
    await button(card, "允许").click();
    await button(page, "移除 草图.png").click();
    await draft(page).fill("");
  });

  await test.step("a running command unfolds to the end of its output", async () => {
    await log(page).getByRole("button", { name: "第80行" }).click();
    const output = log(page).getByText("第79行");
    await expect(output).toBeInViewport();
    const overhang = await output.evaluate(
      (text) =>
        text.getBoundingClientRect().bottom -
        (text.closest("[role=log]")?.getBoundingClientRect().bottom ?? 0),
    );
    expect(overhang).toBeLessThan(0);
    await expect(page.getByRole("button", { name: "回到最新" })).toBeHidden();
    await app.screenshot("live-output");
  });

  await test.step("one Esc closes a dialog, even under a tooltip", async () => {
    await page.getByRole("button", { name: /^本轮改动/ }).press("Enter");
    await page.getByRole("dialog").getByRole("button", { name: "关闭" }).focus();
    await page.getByText("关闭", { exact: true }).waitFor();
    await page.keyboard.press("Escape");
    await expect(page.getByRole("dialog")).toBeHidden();
  });
});
