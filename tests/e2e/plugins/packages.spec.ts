// Packages that an agent installs on this computer, from Git and from npm.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import type { Step } from "../../doubles/model/index.ts";
import { type NpmDouble, startNpmDouble } from "../../doubles/npm/index.ts";
import {
  commitPackage,
  extensionText,
  installPackage,
  skillText,
} from "../../host/support/plugins.ts";
import { say, use } from "../../host/support/replies.ts";
import { draft, log } from "../conversations/chat.ts";
import { test as base } from "../support/browser.ts";
import { answered, button, field, send, setUpConversation } from "../support/steps.ts";
import {
  backToConversation,
  close,
  confirm,
  openPlugin,
  openPlugins,
  promptOfNextTurn,
  requestOf,
  rowsOf,
} from "./page.ts";

const PIXELS = "画像素风格的角色和地图时使用。";

const ROLL_CALL = extensionText(`
pi.on("before_agent_start", async (event, ctx) => {
  if (event.prompt !== "开始上课") return;
  const group = await ctx.ui.select("今天是哪个班？", ["一班", "二班"]);
  const teacher = await ctx.ui.input("谁来上课？");
  return { systemPrompt: event.systemPrompt + "\\n今天是" + teacher + "给" + group + "上课。" };
});
pi.registerCommand("roll", { handler: async (_args, ctx) => ctx.ui.notify("点到了：小红") });
pi.registerCommand("crash", { handler: async () => process.kill(process.pid, "SIGKILL") });`);

const test = base.extend<{ registry: NpmDouble }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  registry: async ({}, use) => {
    const registry = await startNpmDouble();
    await use(registry);
    await registry.close();
  },
  computer: async ({ computer, registry }, use) => {
    computer.setEnv({ npm_config_registry: registry.url });
    await use(computer);
  },
});

test("packages are installed by asking, and managed on the page", async ({
  app,
  page,
  computer,
  model,
  registry,
}) => {
  await setUpConversation(page, model.baseUrl);
  const request = requestOf(page);
  const accept = request.getByRole("button", { name: /安装/ });
  const prompt = () => promptOfNextTurn(page, model);
  /** Allows the download, and stops at the confirmation. */
  async function askFor(source: string, step: Step, reply: string): Promise<void> {
    model.script([use(step), say(reply)]);
    await send(page, `帮我安装这个插件：${source}`);
    await request.getByRole("button", { name: "允许", exact: true }).or(accept).waitFor();
    if (!(await accept.isVisible())) await button(request, "允许").click();
    await accept.waitFor();
  }

  await test.step("a skill from Git waits for a confirmation that Enter does not give", async () => {
    await openPlugins(page);
    await page.getByRole("radio", { name: "本机" }).click();
    await page.getByText("还没有本机插件").waitFor();
    await app.screenshot("none-yet");
    await backToConversation(page);

    const files = { "SKILL.md": skillText("pixel-art", PIXELS) };
    const url = commitPackage(join(computer.home, "像素 画"), files);
    await askFor(url, installPackage("git", url), "像素画装好了。");
    await expect(draft(page)).toBeFocused();
    await page.keyboard.press("Enter");
    await expect(request).toContainText("pixel-art");
    await expect(request.getByRole("button")).toHaveText(["拒绝", /安装/]);
    await app.screenshot("confirm-skill");
    await accept.click();
    await answered(page, "像素画装好了。");
    expect(await prompt()).toContain(PIXELS);
  });

  await test.step("an extension from npm warns, and its install script does not run", async () => {
    const mark = join(computer.home, "脚本运行了");
    registry.publish(
      {
        name: "roll-call",
        version: "1.2.0",
        description: "上课前问清班级，还能随机点名。",
        scripts: { postinstall: `touch '${mark}'` },
        pi: { extensions: ["index.js"] },
      },
      { "index.js": ROLL_CALL },
    );
    await askFor("roll-call", installPackage("npm", "roll-call"), "点名装好了。");
    await expect(request.getByRole("alert")).toContainText("密钥");
    await app.screenshot("confirm-extension");
    await accept.click();
    await answered(page, "点名装好了。");
    expect(existsSync(mark)).toBe(false);
  });

  await test.step("its questions come before the message is stored, and its command speaks", async () => {
    const question = page.getByRole("region", { name: "等待回答" });
    model.script([say("同学们好。")]);
    await send(page, "开始上课");
    await button(question, "二班").waitFor();
    await expect(question.getByRole("textbox")).toBeVisible();
    await app.screenshot("extension-dialog");
    await button(question, "二班").click();
    await question.getByText("谁来上课？").waitFor();
    await field(question, "回答").fill("陈老师");
    await button(question, "提交").click();
    await answered(page, "同学们好。");
    expect(JSON.stringify((await model.requests()).at(-1))).toContain("今天是陈老师给二班上课。");

    await send(page, "/roll");
    await answered(page, "点到了：小红");
    await app.screenshot("command");
  });

  await test.step("one that crashes is named and set aside, and the rest goes on", async () => {
    await send(page, "/crash");
    await expect(log(page).getByRole("alert")).toContainText("roll-call");
    await app.screenshot("crash");
    expect(await prompt()).toContain(PIXELS);
    await openPlugins(page);
    await page.getByRole("radio", { name: "本机" }).click();
    await expect(rowsOf(page)).toHaveText([/pixel-art.*对所有对话生效/, /roll-call.*出错，已停用/]);
    await app.screenshot("list");
    const drawer = await openPlugin(page, "roll-call");
    await expect(drawer.getByRole("switch")).not.toBeChecked();
    await app.screenshot("set-aside");
    await button(drawer, "重新启用").click();
    await expect(drawer.getByRole("switch")).toBeChecked();
    await button(drawer, "从本机移除").click();
    await confirm(page, "从本机移除");
    await expect(drawer).toBeHidden();
    await expect(rowsOf(page).filter({ hasText: "roll-call" })).toHaveCount(0);
  });

  await test.step("a disabled skill leaves the conversation", async () => {
    const drawer = await openPlugin(page, "pixel-art");
    await drawer.getByRole("switch").click();
    await expect(drawer.getByRole("switch")).not.toBeChecked();
    await close(drawer);
    expect(await prompt()).not.toContain(PIXELS);
  });
});
