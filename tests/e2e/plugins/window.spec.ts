// The plugins page in the real window.

import { button, dialog, signIn } from "../support/steps.ts";
import { test } from "../support/window.ts";

test("a starter plugin is acquired, delivered and read", async ({ app }) => {
  await signIn(app, "创建账号");
  await app.getByRole("link", { name: "插件", exact: true }).click();
  const row = app.getByRole("link", { name: "游戏手感" });
  await row.waitFor();
  await app.screenshot("catalog");
  await row.click();
  const drawer = dialog(app, "游戏手感");
  await button(drawer, "免费获取").click();
  await button(drawer, "移出插件库").waitFor();
  await button(drawer, "下载到本机").click();
  await drawer.getByText("签名已核对").waitFor();
  await app.screenshot("delivered");
  await button(drawer, "查看内容").click();
  await app.getByText("name: game-feel").waitFor();
});
