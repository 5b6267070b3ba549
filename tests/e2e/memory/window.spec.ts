// Memory in the real window, whose engine draws the graph differently.

import { expect } from "@playwright/test";
import { writeFiles } from "../agent-tools/panel.ts";
import { button, dialog, field, setUpConversation, submit } from "../support/steps.ts";
import { test } from "../support/window.ts";
import { GAME, openMemory, readProjectFile, showView } from "./cards.ts";

test("a card is found in the graph, and edited", async ({ app, computer, model }) => {
  await setUpConversation(app, model.baseUrl);
  await openMemory(app);
  await button(app, "开启项目记忆").click();
  await button(app, "写第一张卡片").waitFor();
  writeFiles(computer, GAME);
  await app.getByRole("radio", { name: "全部 7" }).waitFor();

  await showView(app, "关系图");
  await app.getByRole("button", { name: "排行榜" }).click();
  await button(app, "只看它周围").waitFor();
  await app.screenshot("graph");
  await button(app, "打开卡片").click();
  await button(app, "编辑").click();
  const form = dialog(app, "编辑卡片");
  await field(form, "内容").fill("显示前十名。");
  await app.screenshot("editor");
  await submit(form, "保存");
  expect(readProjectFile(computer, ".pmem/features/rank.md")).toContain("显示前十名。");
});
