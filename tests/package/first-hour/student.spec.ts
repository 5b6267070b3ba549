// A new student's first hour in the launcher, the settings and Code: at school, and at home.

import { expect } from "@playwright/test";
import { HONG, HONG_NAME } from "../../e2e/accounts/people.ts";
import { writeFiles } from "../../e2e/agent-tools/panel.ts";
import { GAME, openMemory, showView } from "../../e2e/memory/cards.ts";
import { BUILT } from "../../e2e/publish/page.ts";
import { API_KEY } from "../../e2e/support/fixtures.ts";
import type { Scope } from "../../e2e/support/locator.ts";
import {
  accountMenu,
  addVendor,
  answered,
  askToSignOut,
  button,
  composer,
  dialog,
  field,
  fillAgent,
  fillCredentials,
  fillModelAccount,
  fillProject,
  greeting,
  introduce,
  logIn,
  openCode,
  openModelAccounts,
  openSchool,
  send,
  submit,
  timeline,
  USER,
} from "../../e2e/support/steps.ts";
import { ask, bash, edit, read, say, use, write } from "../../host/support/replies.ts";
import { test } from "./tour.ts";

const WISH = "这个游戏太难了，帮我改简单一点";
const ANSWER = `改好了，现在更容易跳到下一颗星球：

- **星球变大了**：半径从 58 改成 70
- **转得更慢了**：你有更多时间瞄准

点“看看效果”试一试。还想调，就改 \`src/settings.js\` 里的这一行：

\`\`\`js
easy: { radius: 70, spin: 1.2, sway: 0 }, // spin 越小，转得越慢
\`\`\``;
const RULES =
  "# 玩法说明\n\n点一下屏幕，飞向**下一颗星球**。\n\n- 正中球心多得一分\n- 飞出去就结束\n";

/** Runs in the page: whether the game's green planet is drawn on its purple sky, below the middle. */
function showsPlanet(): boolean {
  const canvas = document.querySelector<HTMLCanvasElement>("aside canvas");
  const spot = canvas?.getContext("2d")?.getImageData(canvas.width / 2, canvas.height * 0.76, 1, 1);
  const [red = 0, green = 0] = spot?.data ?? [];
  return green > red + 40;
}

function go(ui: Scope, name: string): Promise<void> {
  return ui.getByRole("link", { name, exact: true }).click();
}

test("at school, a pupil changes a game, plays it, hands it in and saves it", async ({
  app,
  look,
  school,
  vendor,
}) => {
  await (await school.admin()).addVendor(vendor);
  await school.addUser({ ...HONG, class: "六年二班" });

  await test.step("the first login", async () => {
    await button(app, "登录").waitFor();
    await look("launcher");
    await openCode(app);
    await button(app, "更换服务器").waitFor();
    await look("first-account");
    await button(app, "更换服务器").click();
    await field(app, "服务器地址").fill(school.address);
    await look("choose-server");
    await submit(dialog(app, "选择服务器"), "连接");
    await button(app, "忘记密码").waitFor();
    await look("login");
    await logIn(app, HONG);
    await dialog(app, "欢迎来到 Makelore").waitFor();
    await look("welcome");
    await introduce(app, HONG_NAME);
    await greeting(app, HONG_NAME).waitFor();
    await look("signed-in");
  });

  await test.step("a game and an agent", async () => {
    await openCode(app);
    await app.getByText("从第一个项目开始").waitFor();
    await look("no-projects");
    await button(app, "新建项目").click();
    await field(app, "项目名称").fill("星球跳跳");
    await look("new-project");
    await submit(dialog(app, "新建项目"), "创建");
    await button(app, "先看看效果").waitFor();
    await look("no-agents");
    await button(app, "新建智能体").click();
    await field(app, "职责说明").waitFor();
    await look("new-agent");
    await submit(dialog(app, "新建智能体"), "创建智能体");
    await composer(app).waitFor();
    await look("new-conversation");
  });

  await test.step("a conversation with a question and a command", async () => {
    const options = ["星球变大，转得慢一点", "可以飞得更久", "多给两条命"];
    vendor.script([
      use({ reasoning: "难度应该写在设置文件里，先看一看。" }, read("src/settings.js")),
      use(ask({ kind: "select", title: "你想怎样变简单？", options })),
      use(edit("src/settings.js", "radius: 58, spin: 1.7", "radius: 70, spin: 1.2")),
      use({ text: "我检查一下有没有写错。" }, bash("node --check src/settings.js")),
      use(write("玩法说明.md", RULES)),
      say(ANSWER),
    ]);
    await send(app, WISH);
    await button(app, "多给两条命").waitFor();
    await look("question");
    await button(app, "星球变大，转得慢一点").click();
    await button(app, "允许").waitFor();
    await look("permission");
    await button(app, "允许").click();
    await answered(app, "你有更多时间瞄准");
    await look("answer");
    await app.getByRole("button", { name: "自动接受编辑" }).click();
    await app.getByRole("menuitemradio", { name: "仅规划" }).waitFor();
    await look("permission-modes");
    await app.getByRole("menuitemradio", { name: "自动接受编辑" }).click();
    await app.getByRole("button", { name: "查看改动" }).click();
    await app.getByRole("dialog").getByRole("button", { name: "settings.js" }).click();
    await app.getByRole("dialog").getByText("src/settings.js").waitFor();
    await look("changes");
    await submit(app.getByRole("dialog"), "关闭");
  });

  await test.step("files, the preview and search", async () => {
    await app.getByRole("navigation").getByRole("button", { name: "文件" }).click();
    await app.getByRole("treeitem", { name: "src" }).click();
    await app.getByRole("treeitem", { name: "settings.js" }).click();
    await app.getByText("想调整手感和难度").waitFor();
    await look("files");
    await button(app, "收起文件面板").click();
    await button(app, "看看效果").click();
    await button(app, "运行").waitFor();
    await look("preview-question");
    await button(app, "运行").click();
    await expect.poll(() => app.evaluate(showsPlanet), BUILT).toBe(true);
    await look("preview");
    await button(app, "收起预览").click();
    await app.getByRole("navigation").getByRole("button", { name: "搜索" }).click();
    await app.getByRole("option", { name: "新建项目" }).waitFor();
    await look("commands");
    await app.getByRole("combobox", { name: "搜索" }).fill("瞄准");
    await app.getByRole("option", { name: "瞄准" }).waitFor();
    await look("search");
    await app.getByRole("option", { name: "瞄准" }).click();
    await timeline(app).getByText(WISH).waitFor();
  });

  await test.step("deliverables, settings and handing in", async () => {
    await go(app, "成果");
    await app.getByRole("listitem").getByText("玩法说明", { exact: true }).waitFor();
    await look("deliverables");
    await go(app, "项目设置");
    await button(app, "一键提交审核").waitFor();
    await look("project-settings");
    await go(app, "成果");
    await field(app, "搜索成果").waitFor();
    await button(app, "去发布").click();
    await button(app, "一键提交审核").waitFor();
    await look("unpublished");
    await button(app, "一键提交审核").click();
    await field(app, "作品简介").fill("看准时机点一下，飞向下一颗星球。");
    await button(app, "用名称生成").click();
    await expect.poll(() => app.pictureWidth("[role=dialog]")).toBe(1280);
    await look("hand-in");
    await submit(dialog(app, "提交作品"), "提交审核");
    await expect(() => app.getByText("第 1 版已提交").waitFor()).toPass(BUILT);
    await look("handed-in");
  });

  await test.step("saving to school, and what the school has", async () => {
    const offer = await askToSignOut(app);
    await look("leaving");
    await submit(offer, "取消");
    const locker = await openSchool(app);
    await button(locker, "保存当前项目").click();
    await locker.getByText("已保存到学校。").waitFor();
    await look("saved");
    await submit(locker, "关闭");
    await accountMenu(app, "设置");
    await go(app, "模型与服务");
    await app.getByText("语音合成", { exact: true }).waitFor();
    await look("school-services");
    await go(app, "问答同步");
    await app.getByText(WISH).waitFor();
    await look("sync");
  });
});

test("at home, a student sets Makelore up and looks around", async ({
  app,
  computer,
  look,
  model,
  vendor,
}) => {
  await test.step("the first account", async () => {
    await openCode(app);
    await fillCredentials(app);
    await field(app, "确认密码").fill(USER.password);
    await button(app, "创建账号").click();
    await button(app, "我已保存").waitFor();
    await look("recovery-code");
    await button(app, "我已保存").click();
    await introduce(app);
  });

  await test.step("a key for the server, and one of their own", async () => {
    await openCode(app);
    await button(app, "去粘贴密钥").waitFor();
    await look("no-model");
    await button(app, "去粘贴密钥").click();
    await button(app, "添加服务商").waitFor();
    await look("no-vendor");
    await addVendor(app, { url: vendor.dashScopeUrl, key: vendor.key });
    await look("services");
    await button(app, "返回").click();
    await openModelAccounts(app);
    await button(app, "添加模型账号").click();
    await app.getByRole("button", { name: "Ollama" }).waitFor();
    await look("providers");
    await button(dialog(app, "添加模型账号"), "关闭").click();
    const account = await fillModelAccount(app, model.baseUrl, API_KEY);
    await look("model-account");
    await submit(account, "保存");
    await app.getByText(model.baseUrl).waitFor();
    await look("model-accounts");
  });

  await test.step("an empty project, and its memory", async () => {
    await submit(await fillProject(app), "创建");
    await submit(await fillAgent(app), "创建智能体");
    await app.getByRole("navigation").getByRole("button", { name: "预览" }).click();
    await app.getByText("还没有").waitFor();
    await look("nothing-to-preview");
    await button(app, "收起预览").click();
    vendor.script([
      { error: { status: 402, body: { error: { message: "Insufficient Balance" } } } },
    ]);
    await send(app, "做一个贪吃蛇网页");
    await timeline(app).getByRole("alert").waitFor();
    await look("no-balance");
    await go(app, "成果");
    await app.getByText("还没有成果").waitFor();
    await look("no-deliverables");
    await openMemory(app);
    await button(app, "开启项目记忆").waitFor();
    await look("memory-off");
    await button(app, "开启项目记忆").click();
    await button(app, "写第一张卡片").waitFor();
    await look("no-cards");
    writeFiles(computer, GAME);
    await app.getByRole("link", { name: "计分模块" }).click();
    await button(app, "编辑").waitFor();
    await look("card");
    await button(app, "编辑").click();
    await field(app, "内容").waitFor();
    await look("card-editor");
    await submit(dialog(app, "编辑卡片"), "取消");
    await showView(app, "关系图");
    await app.getByRole("button", { name: "排行榜" }).waitFor();
    await look("graph");
  });

  await test.step("plugins, skills and a small tool", async () => {
    await go(app, "插件");
    await app.getByRole("link", { name: "游戏手感" }).waitFor();
    await look("plugins");
    await app.getByRole("link", { name: "游戏手感" }).click();
    await button(app, "免费获取").waitFor();
    await look("plugin");
    await submit(dialog(app, "游戏手感"), "关闭");
    await go(app, "项目设置");
    await button(app, "可用技能").click();
    await dialog(app, "可用技能").getByText("方案质询").waitFor();
    await look("skills");
    await submit(dialog(app, "可用技能"), "关闭");
    await app.getByRole("button", { name: "切换项目" }).click();
    await app.getByRole("menuitem", { name: "新建项目" }).click();
    await field(app, "项目名称").fill("每日打卡");
    await app.getByRole("radio", { name: "小程序" }).click();
    await submit(dialog(app, "新建项目"), "创建");
    await submit(await fillAgent(app), "创建智能体");
    await composer(app).waitFor();
    await app.getByRole("button", { name: "切换项目" }).click();
    await app.getByRole("menuitemradio", { name: "每日打卡" }).waitFor();
    await look("projects");
    await app.getByRole("menuitemradio", { name: "每日打卡" }).press("Escape");
  });

  await test.step("every page of the settings", async () => {
    await accountMenu(app, "设置");
    for (const [page, name, shown] of [
      ["个人资料", "profile", "显示在首页和左下角。"],
      ["账号与安全", "security", "生成新的恢复码"],
      ["网络", "network", "测试连接"],
      ["存储与备份", "storage", "清理缓存"],
      ["运行状态", "performance", "后台任务"],
      ["关于", "about", "导出诊断包"],
      ["MCP 服务器", "mcp", "还没有 MCP 服务器"],
    ] as const) {
      await go(app, page);
      await app.getByText(shown, { exact: true }).waitFor();
      await look(name);
    }
    await button(app, "手动添加").click();
    await app.getByRole("dialog").waitFor();
    await look("mcp-server");
    await submit(app.getByRole("dialog"), "取消");
    await go(app, "存储与备份");
    await button(app, "创建备份").click();
    await app.getByRole("dialog").waitFor();
    await look("backup");
  });
});
