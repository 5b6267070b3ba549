// Previewing a project on a dense screen: its files as they are, and then its dev script.

import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { say } from "../../host/support/replies.ts";
import { draft, log } from "../conversations/chat.ts";
import { test as base } from "../support/browser.ts";
import { answered, button, PROJECT, send, setUpConversation } from "../support/steps.ts";
import { expectDensity, expectShown, panelMenu, panelOf, webPage, writeFiles } from "./panel.ts";

/** It fails, hangs or serves, as `mode.txt` says. */
const SERVER = `const fs = require("node:fs");
fs.writeFileSync("ran.txt", "");
const mode = fs.readFileSync("mode.txt", "utf8");
if (mode === "fail") throw new Error("配置写错了");
console.log("正在编译……");
const server = require("node:http").createServer((_, response) => {
  response.setHeader("content-type", "text/html");
  response.end(${JSON.stringify(webPage("开发版", "sky"))});
});
if (mode === "hang") setInterval(() => {}, 1000);
else server.listen(0, "127.0.0.1", () => console.log("http://127.0.0.1:" + server.address().port + "/"));
`;

const test = base.extend({
  computer: async ({ computer }, use) => {
    computer.setEnv({ MAKELORE_BROWSER: join(computer.home, "chromium") });
    await use(computer);
  },
});

test.use({ deviceScaleFactor: 2 });

test("a project is previewed as files and through its script", async ({
  app,
  page,
  computer,
  model,
  launchOptions,
}) => {
  await setUpConversation(page, model.baseUrl);
  const panel = panelOf(page);
  const files = page.getByRole("complementary", { name: "文件" });
  const servers = () =>
    app.processes().filter(({ args }) => args.includes("dev-server.cjs")).length;

  await test.step("with no page and no browser, it says what to do", async () => {
    await button(page.getByRole("navigation"), "预览").click();
    await button(panel, "让智能体做一个").click();
    await expect(draft(page)).toHaveValue("帮我做一个网页：");
    await app.screenshot("nothing-yet");
    writeFiles(computer, { "index.html": webPage("我的主页", "peach") });
    await button(panel, "再找一次").click();
    await expect(panel.getByRole("alert")).toContainText("Chrome");
    await app.screenshot("no-browser");
    symlinkSync(launchOptions.executablePath ?? "", join(computer.home, "chromium"));
    await button(panel, "装好了，再试一次").click();
    await expectShown(page, "我的主页", "peach");
  });

  await test.step("the picture is sharp, and follows the file", async () => {
    await expectDensity(page, 2);
    writeFiles(computer, { "index.html": webPage("改过的主页", "mint") });
    await expectShown(page, "改过的主页", "mint");
    await app.screenshot("live");
  });

  await test.step("a reply's link and a file lead to it", async () => {
    writeFiles(computer, { "关于 我.html": webPage("关于我", "sky") });
    model.script([say("请看 [介绍页](<关于 我.html>)。")]);
    await send(page, "做个介绍页");
    await answered(page, "介绍页。");
    await log(page).getByRole("link", { name: "介绍页" }).click({ button: "right" });
    await page.getByRole("menuitem", { name: "在预览里打开" }).click();
    await expectShown(page, "关于我", "sky");

    await page.getByRole("navigation").getByRole("button", { name: "文件" }).click();
    await expect(panel).toBeHidden();
    await files.getByText("index.html").click();
    await button(files, "在预览里打开").waitFor();
    await app.screenshot("files");
    await button(files, "在预览里打开").click();
    await expectShown(page, "改过的主页", "mint");
    expect(computer.opened()).toEqual([]);
  });

  await test.step("a script runs only once it is allowed", async () => {
    // From another page, so that the home page's arrival proves that the choice was carried out.
    await button(panel, "后退").click();
    await expectShown(page, "关于我", "sky");
    const manifest = JSON.stringify({ scripts: { dev: "node dev-server.cjs" } });
    writeFiles(computer, {
      "package.json": manifest,
      "dev-server.cjs": SERVER,
      "mode.txt": "fail",
    });
    await button(panel, "打开项目首页").click();
    await panel.getByText("node dev-server.cjs").waitFor();
    await app.screenshot("script-question");
    await button(panel, "只看静态文件").click();
    await expectShown(page, "改过的主页", "mint");
    expect(existsSync(join(computer.projectsDir, PROJECT, "ran.txt"))).toBe(false);
    await button(panel, "打开项目首页").click();
    await button(panel, "运行").click();
  });

  await test.step("it can fail, be cancelled, serve and be stopped", async () => {
    await button(panel, "告诉智能体").click();
    await expect(draft(page)).toHaveValue(/配置写错了/);
    await app.screenshot("script-failed");
    writeFiles(computer, { "mode.txt": "hang" });
    await button(panel, "重试").click();
    await panel.getByRole("region", { name: "正在启动项目" }).getByText("正在编译").waitFor();
    await app.screenshot("script-starting");
    await button(panel, "取消").click();
    await expect.poll(servers).toBe(0);

    writeFiles(computer, { "mode.txt": "serve" });
    await button(panel, "打开项目首页").click();
    await expectShown(page, "开发版", "sky");
    await panelMenu(page, "停止开发服务器");
    await expect.poll(servers).toBe(0);
  });
});
