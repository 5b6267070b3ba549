// Code in the installed app's window, with the Node and the Pi that it ships.

import { existsSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { draw } from "../doubles/media/pictures.ts";
import { forTask, isFromSubagent, textOf } from "../doubles/model/index.ts";
import { held } from "../e2e/conversations/chat.ts";
import { BUILT, fillProjectOf } from "../e2e/publish/page.ts";
import { expectEnded, ORDINARY_USER } from "../e2e/support/computer.ts";
import { test as base } from "../e2e/support/desktop.ts";
import { API_KEY, lastSent } from "../e2e/support/fixtures.ts";
import { isAgentServer, isSubagent } from "../e2e/support/processes.ts";
import {
  answered,
  button,
  dialog,
  field,
  fillAgent,
  fillModelAccount,
  greeting,
  openCode,
  PROJECT,
  send,
  setUpConversation,
  signIn,
  submit,
  timeline,
  USER,
} from "../e2e/support/steps.ts";
import type { WindowApp } from "../e2e/support/window.ts";
import { putFiles } from "../host/support/files.ts";
import { DETAILS, OFFLINE } from "../host/support/publish.ts";
import { bash, read, say, use, write } from "../host/support/replies.ts";
import { NO_USER, RESOURCES } from "./installed.ts";
import { expectOrdinary, straysOn } from "./isolation.ts";

const test = base.extend({
  computer: async ({ computer }, provide) => {
    computer.setEnv(OFFLINE);
    await provide(computer);
  },
});
test.use({ graphicsCard: false });

const PAGE = "<!doctype html>\n<title>贪吃蛇</title>\n";
const BUSY = { status: 503, body: { error: { message: "Service Unavailable" } } };

async function allowCommand(app: WindowApp): Promise<void> {
  await button(app, "允许").click();
  await button(app, "允许").waitFor({ state: "hidden" });
}

async function startConversation(app: WindowApp): Promise<void> {
  await button(app, "新建对话").click();
  await timeline(app).waitFor({ state: "hidden" });
}

function openConversation(app: WindowApp, title: string): Promise<void> {
  return app.getByRole("navigation").getByRole("link", { name: title }).click();
}

test("agents work, stop and delegate, and all is there after a restart", async ({
  app,
  computer,
  desktop,
  model,
}) => {
  const inProject = (path: string) => join(computer.projectsDir, PROJECT, path);
  const sleepers = () => app.processes().filter(({ args }) => args[0] === "sleep");

  await test.step("a conversation, with a tool", async () => {
    await setUpConversation(app, model.baseUrl);
    model.script([use(write("index.html", PAGE)), say("贪吃蛇做好了。")]);
    await send(app, "做一个贪吃蛇");
    await answered(app, "贪吃蛇做好了。");
    expect(readFileSync(inProject("index.html"), "utf8")).toBe(PAGE);
    const programs = app
      .processes()
      .filter(isAgentServer)
      .map(({ pid }) => readlinkSync(`/proc/${pid}/exe`));
    expect(programs).toEqual([join(RESOURCES, "node/bin/node")]);
  });

  await test.step("a turn settles only after Pi's retry", async () => {
    const before = (await model.requests()).length;
    model.script([{ error: BUSY }, held("retried", "再试一次，", "这次成功了。")]);
    await send(app, "加上分数");
    await timeline(app).getByText("再试一次，").waitFor();
    await button(app, "中止").waitFor();
    model.release("retried");
    await answered(app, "这次成功了。");
    expect(await model.requests()).toHaveLength(before + 2);
    await expect.poll(() => desktop.inhibited(), "no work is left").toEqual([]);
  });

  await test.step("an abort ends the command's processes", async () => {
    model.script([use(bash("setsid sleep 600 & sleep 600"))]);
    await send(app, "等一等");
    await allowCommand(app);
    await expect.poll(sleepers).toHaveLength(2);
    const asleep = sleepers();
    await button(app, "中止").click();
    await answered(app, "已中止");
    await expectEnded(asleep);
  });

  await test.step("two conversations overlap, and neither hears the other", async () => {
    const titles = ["做点名器", "做计时器"];
    for (const title of titles) {
      await startConversation(app);
      const steps = [{ text: `正在${title}。` }, { gate: title }, write(`${title}.txt`, title)];
      model.script(forTask(title, use(...steps), say(`${title}完成。`)));
      await send(app, title);
      await timeline(app).getByText(`正在${title}。`).waitFor();
    }
    for (const title of titles.toReversed()) {
      await openConversation(app, title);
      await timeline(app).getByText(`正在${title}。`).waitFor();
      expect(existsSync(inProject(`${title}.txt`))).toBe(false);
      model.release(title);
      await answered(app, `${title}完成。`);
      expect(await lastSent(model)).toEqual([
        `user: ${title}`,
        `assistant: 正在${title}。`,
        `tool: 已写入 ${title}.txt（1 行）。`,
      ]);
      expect(await timeline(app).innerText()).not.toContain(titles.find((it) => it !== title));
    }
  });

  await test.step("a sub-agent reads in a process of its own", async () => {
    const task = { title: "检查网页", task: "读 index.html，说出标题" };
    model.script([
      use({ tool: "subagent", args: { mode: "parallel", tasks: [task] } }),
      ...forTask(task.task, use({ gate: "seen" }, read("index.html")), say("标题没有问题。")),
      say("帮手检查过了。"),
    ]);
    await send(app, "请帮手检查");
    await model.sent(isFromSubagent, 1);
    const subagents = app.processes().filter(isSubagent);
    expect(subagents).toHaveLength(1);
    expectOrdinary(app.processes());
    model.release("seen");
    await answered(app, "帮手检查过了。");
    const own = await model.sent(isFromSubagent);
    expect(own.at(-1)?.messages.map(textOf).at(-1)).toContain("<title>贪吃蛇</title>");
    expect((await lastSent(model)).at(-1)).toContain("标题没有问题。");
    await expectEnded(subagents);
  });

  await test.step("closing the window leaves no process, not even a command's", async () => {
    model.script([use(bash("sleep 600 &")), say("放到后台了。")]);
    await send(app, "放到后台");
    await allowCommand(app);
    await answered(app, "放到后台了。");
    expect(straysOn(computer)).toContain("sleep 600");
    await expect.poll(() => desktop.inhibited(), "no work is left").toEqual([]);
    await app.endedBy(() => desktop.closeWindow());
    await expect.poll(() => straysOn(computer)).toEqual([]);
  });

  await test.step("the keyring brings back the login and the key, and the history goes on", async () => {
    expect([API_KEY, USER.password].flatMap((it) => computer.filesHolding(it))).toEqual([]);
    await app.start();
    await greeting(app, USER.name).waitFor();
    await openCode(app);
    await openConversation(app, "做一个贪吃蛇");
    await timeline(app).getByText("贪吃蛇做好了。").waitFor();
    model.script([say("按空格键暂停。")]);
    await send(app, "怎么暂停？");
    await answered(app, "按空格键暂停。");
    expect((await model.requests()).at(-1)?.key).toBe(API_KEY);
    expect((await lastSent(model)).filter((line) => line.startsWith("user: "))).toEqual(
      ["做一个贪吃蛇", "加上分数", "等一等", "怎么暂停？"].map((text) => `user: ${text}`),
    );
  });
});

test("a new game builds with no network, by the shipped Node, npm and Vite", async ({
  app,
  computer,
  model,
}) => {
  async function outputOf(command: string): Promise<string> {
    const done = `第 ${(await model.requests()).length} 条命令结束了。`;
    model.script([use(bash(command)), say(done)]);
    await send(app, "运行一下");
    await allowCommand(app);
    await answered(app, done);
    return (await lastSent(model)).at(-1)?.replace(/^tool: /, "") ?? "";
  }

  await signIn(app, "创建账号");
  await submit(await fillModelAccount(app, model.baseUrl, API_KEY), "保存");
  await submit(await fillProjectOf(app, "小游戏"), "创建");
  await submit(await fillAgent(app), "创建智能体");

  await test.step("an agent's node, npm and npx are the package's", async (step) => {
    step.skip(!ORDINARY_USER, NO_USER);
    const npm = readFileSync(join(RESOURCES, "node/lib/node_modules/npm/package.json"), "utf8");
    const { version } = JSON.parse(npm);
    const output = await outputOf(
      "type -P node npm npx; npm --version; npx --version; npm prefix -g",
    );
    const paths = ["node", "npm", "npx"].map((name) => join(RESOURCES, "node/bin", name));
    expect(output.split("\n")).toEqual([...paths, version, version, join(computer.home, ".local")]);
  });

  await test.step("an agent builds it", async () => {
    expect(await outputOf("npm run build")).toContain("built in");
    const page = readFileSync(join(computer.projectsDir, PROJECT, "dist/index.html"), "utf8");
    expect(page).toMatch(/src="[^"]*assets\/[^"]+\.js"/);
  });

  await test.step("and so does the release job", async () => {
    putFiles(computer.home, { "封面.png": await draw(7, [1600, 900], "png") });
    await app.getByRole("link", { name: "项目设置" }).click();
    await button(app, "一键提交审核").click();
    await field(app, "作品简介").fill(DETAILS.summary);
    await app.chooseFile("封面图片", join(computer.home, "封面.png"));
    await expect.poll(() => app.pictureWidth("[role=dialog]")).toBe(1600);
    await submit(dialog(app, "提交作品"), "提交审核");
    await expect(() => app.getByText("第 1 版已提交").waitFor()).toPass(BUILT);
    await app.getByText("预检试着打开了作品，没有发现问题。").waitFor();
    await app.screenshot("game-submitted");
    expectOrdinary(app.processes());
  });
});
