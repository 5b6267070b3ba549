// A new user's first hour, in the real window: from the launcher to a file that an agent wrote.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { textOf } from "../doubles/model/index.ts";
import { held, picture } from "./conversations/chat.ts";
import { API_KEY, lastSent } from "./support/fixtures.ts";
import { isAgentServer } from "./support/processes.ts";
import {
  AGENT,
  answered,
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
  openCode,
  PROJECT,
  send,
  signIn,
  submit,
  timeline,
  USER,
} from "./support/steps.ts";
import { test } from "./support/window.ts";

const MODULES = [
  "Makelore Code｜AI 编程",
  "Makelore Canvas｜AI 绘画",
  "Makelore Robot｜AI 机器",
  "Makelore Learning｜AI 学习",
];
const COMMENT_GREY = "rgb(92, 105, 123)";
const WISH = "做一个贪吃蛇网页";
const THOUGHT = "用一个画布就够了，不需要别的文件。";
const PAGE = `<!doctype html>
<meta charset="utf-8">
<title>贪吃蛇</title>
<canvas id="board" width="400" height="400"></canvas>
`;
const OPENING = "贪吃蛇做好了，用浏览器打开 `index.html` 就能玩。\n\n";
const CLOSING = `**玩法：**用方向键控制方向，吃到食物会变长，撞到墙就结束。

想让它跑得更快，把这个数字改小：

\`\`\`js
const STEP_MS = 150; // 每走一格的时间
let direction = "right"; // 一开始的方向
\`\`\``;

test("an agent builds a web page, and it is all there after a restart", async ({
  app,
  computer,
  model,
}) => {
  await test.step("the launcher needs no login", async () => {
    await app.getByRole("heading", { name: "一念成光，万物可创。" }).waitFor();
    for (const title of MODULES) await app.getByText(title).waitFor();
    await button(app, "登录").waitFor();
    await app.screenshot("launcher");
  });

  await test.step("the first account leads back to the launcher", async () => {
    await openCode(app);
    await fillCredentials(app);
    await field(app, "确认密码").fill(USER.password);
    await app.screenshot("first-account");
    await button(app, "创建账号").click();
    await button(app, "我已保存").waitFor();
    await app.screenshot("recovery-code");
    await button(app, "我已保存").click();
    await introduce(app);
    await greeting(app, USER.name).waitFor();
    await app.screenshot("signed-in");
    await openCode(app);
    await app.getByText("管理员", { exact: true }).waitFor();
    await app.getByText("从第一个项目开始").waitFor();
    await app.screenshot("code");
  });

  await test.step("add a model account", async () => {
    const form = await fillModelAccount(app, model.origin, API_KEY);
    model.script([{ steps: [{ text: "好" }] }]);
    await button(form, "测试连接").click();
    await form.getByText("连接成功").waitFor();
    await form.getByText(`${model.baseUrl}/chat/completions`).waitFor();
    await app.screenshot("model-account");
    await submit(form, "保存");
    await app.getByText(model.baseUrl).waitFor();
    await expect.poll(() => app.focusedText()).toBe("新建项目");
    await app.screenshot("model-accounts");
  });

  await test.step("create a project and an agent", async () => {
    const project = await fillProject(app);
    await app.screenshot("new-project");
    await submit(project, "创建");
    const agent = await fillAgent(app);
    await app.screenshot("new-agent");
    await submit(agent, "创建智能体");
    await composer(app).waitFor();
    await app.screenshot("new-conversation");
  });

  await test.step("the answer streams in and the file is written", async () => {
    const write = { tool: "write", args: { path: "index.html", content: PAGE } };
    model.script([
      { steps: [{ reasoning: THOUGHT, chunk: 4 }, write] },
      { steps: [{ text: OPENING, chunk: 3 }, { gate: "seen" }, { text: CLOSING, chunk: 3 }] },
    ]);
    await send(app, WISH);
    await timeline(app).getByText("贪吃蛇做好了").waitFor();
    await button(app, "中止").waitFor();
    await app.screenshot("streaming");
    model.release("seen");
    await answered(app, "每走一格的时间");
    await timeline(app).getByText("玩法：", { exact: true }).waitFor();
    for (const comment of ["// 每走一格的时间", "// 一开始的方向"]) {
      await expect.poll(() => app.codeColour(comment)).toBe(COMMENT_GREY);
    }
    await app.screenshot("answered");

    expect(readFileSync(join(computer.projectsDir, PROJECT, "index.html"), "utf8")).toBe(PAGE);
    expect(await composer(app).inputValue()).toBe("");
    expect(app.processes().filter(isAgentServer)).toHaveLength(1);
  });

  await test.step("the model was told who it is and what happened", async () => {
    const request = (await model.requests()).at(-1);
    expect(request).toMatchObject({
      path: "/v1/chat/completions",
      key: API_KEY,
      body: {
        model: "double-chat",
        stream: true,
        messages: [
          { role: "system" },
          { role: "user" },
          { reasoning_content: THOUGHT, tool_calls: [{ function: { name: "write" } }] },
          { role: "tool" },
        ],
      },
    });
    const [instructions, asked] = request?.body?.messages.map(textOf) ?? [];
    expect(instructions).toContain(AGENT.name);
    expect(instructions).toContain(AGENT.role);
    expect(asked).toBe(WISH);
  });

  await test.step("the changes open line by line", async () => {
    await app.getByRole("button", { name: "本轮改动了 1 个文件" }).click();
    const changes = dialog(app, "文件改动");
    await changes.getByText("<title>贪吃蛇</title>").waitFor();
    await app.screenshot("changes");
    await submit(changes, "关闭");
  });

  await test.step("the conversation is there after a restart", async () => {
    await app.restart();
    await signIn(app);
    await timeline(app).getByText(WISH).waitFor();
    await timeline(app).getByText("每走一格的时间").waitFor();
    await timeline(app).getByRole("button", { name: "已处理" }).click();
    await timeline(app).getByText(THOUGHT).waitFor();
    await timeline(app).getByRole("button", { name: "写入文件" }).waitFor();
    await expect.poll(() => app.codeColour("// 每走一格的时间")).toBe(COMMENT_GREY);
    await app.screenshot("after-restart");
    expect(app.processes().filter(isAgentServer)).toEqual([]);
  });

  await test.step("and goes on with the sealed key", async () => {
    model.script([{ steps: [{ text: "按空格键可以暂停。" }] }]);
    await send(app, "怎么暂停？");
    await answered(app, "按空格键可以暂停。");
    await app.screenshot("continued");

    expect((await model.requests()).at(-1)?.key).toBe(API_KEY);
    expect(await lastSent(model)).toEqual([
      `user: ${WISH}`,
      "assistant: ",
      expect.stringMatching(/^tool: /),
      `assistant: ${OPENING}${CLOSING}`,
      "user: 怎么暂停？",
    ]);
  });

  await test.step("a picture is sent, and another goes into the project", async () => {
    const path = join(computer.home, "小蛇.png");
    writeFileSync(path, picture("小蛇.png", 200).buffer);
    model.script([{ steps: [{ text: "收到图片了。" }] }]);
    await app.chooseFile("选择图片", path);
    await send(app, "照这个颜色画");
    await answered(app, "收到图片了。");
    await expect.poll(() => app.pictureWidth("[role=log]")).toBe(240);

    await button(app, "文件").click();
    await app.getByRole("treeitem", { name: "index.html" }).waitFor();
    await app.chooseFile("图片或声音", path);
    await expect.poll(() => app.pictureWidth("aside")).toBe(240);
    expect(await composer(app).inputValue()).toBe("@assets/小蛇.png ");
    await app.screenshot("pictures");
  });

  await test.step("a run that ends out of sight is announced", async () => {
    const notifications = await computer.watchNotifications();
    model.script([held("away", "正在加分数。", "加好了。")]);
    await send(app, "加上分数");
    await timeline(app).getByText("正在加分数。").waitFor();
    await button(app, "新建对话").click();
    await timeline(app).waitFor({ state: "hidden" });
    model.release("away");
    await app.getByRole("img", { name: "未读" }).waitFor();
    await expect.poll(() => notifications.output).toContain(WISH);
    await app.screenshot("unread");
  });

  await test.step("no file holds the key or the password", async () => {
    await app.quit();
    expect(computer.filesHolding(WISH)).not.toEqual([]);
    expect(computer.filesHolding(API_KEY)).toEqual([]);
    expect(computer.filesHolding(USER.password)).toEqual([]);
  });
});
