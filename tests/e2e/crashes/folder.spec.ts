// A project's folder that is deleted or renamed while it is open.

import { existsSync, renameSync, rmSync } from "node:fs";
import { expect, test } from "@playwright/test";
import type { Step } from "../../doubles/model/index.ts";
import { App, type ChatOptions } from "../../host/support/app.ts";
import type { Chat } from "../../host/support/chat.ts";
import { png, putFiles } from "../../host/support/files.ts";
import { bash, say, use, write } from "../../host/support/replies.ts";
import { expectShown, webPage } from "../agent-tools/panel.ts";
import { draft } from "../conversations/chat.ts";
import { GAME, openMemory } from "../memory/cards.ts";
import { backToConversation } from "../plugins/page.ts";
import { saveScreen } from "../support/fixtures.ts";
import { isDevBrowser } from "../support/processes.ts";
import { answered, button, openCode, send } from "../support/steps.ts";
import { complaintOf } from "./chores.ts";
import { leasesOf, performanceOf, showApp } from "./footprint.ts";

const REMOVALS = {
  deleted: (folder: string) => rmSync(folder, { recursive: true }),
  renamed: (folder: string) => renameSync(folder, `${folder} 改名`),
};

const NEXT_STEPS: Record<string, Step> = {
  answer: { text: "好了" },
  write: write("src/游戏.js", "let score = 0;"),
  command: bash("mkdir -p src && touch src/游戏.js"),
  memory: {
    tool: "memory_record",
    args: { title: "不要声音", body: "机房没有耳机。", source: "user_stated" },
  },
};

async function chatWithMemory(app: App, options?: ChatOptions): Promise<Chat> {
  const chat = await app.chat(options);
  await app.bridge.call("memory.setEnabled", { projectId: chat.at.projectId, enabled: true });
  return chat;
}

/** The turn that began with the message `id` ends by saying why, and makes no new folder. */
async function expectStopped(chat: Chat, id: string, label: string): Promise<void> {
  expect.soft((await chat.linesAfter(id)).at(-1), label).toMatch(/^error projectMissing: .*请/);
  expect.soft(existsSync(chat.folder), `${label}: the folder is back`).toBe(false);
}

/** Once Code is left, only the app's own services go on, and the login shell's environment. */
async function expectNothingLeft(app: App): Promise<void> {
  const others = async () =>
    (await leasesOf(app)).filter((it) => !/^null service|命令的登录环境/.test(it));
  await expect.poll(others).toEqual([]);
  await expect.poll(() => app.processes(({ args }) => args[1] !== "watchdog")).toEqual([]);
}

test("whatever comes next, nothing brings the folder back", async () => {
  await using app = new App();
  await app.open();
  const { bridge } = app;
  const other = await app.chat();
  const running = await other.beginStalled("慢慢想");

  for (const [next, step] of Object.entries(NEXT_STEPS)) {
    for (const [how, remove] of Object.entries(REMOVALS)) {
      const chat = await chatWithMemory(app, { permission: "full" });
      const id = await chat.begin("动手", use({ gate: "gone" }, step), say("完"));
      await chat.model.requests(1);
      remove(chat.folder);
      chat.model.release("gone");
      await expectStopped(chat, id, `${how} before the ${next}`);
    }
  }

  await test.step("while a write waits for approval", async () => {
    const chat = await app.chat({ permission: "ask" });
    const id = await chat.begin("动手", use(write("src/游戏.js", "1")), say("完"));
    const request = await chat.approval();
    REMOVALS.deleted(chat.folder);
    await chat.answer(request, "allow");
    await expectStopped(chat, id, "allowed");
  });

  await test.step("with a warm session", async () => {
    const chat = await chatWithMemory(app);
    const at = { projectId: chat.at.projectId };
    await bridge.call("conversations.setViewing", chat.at);
    await chat.turn("你好", say("在"));
    REMOVALS.deleted(chat.folder);
    const acts = {
      send: () => chat.send("还在吗"),
      converse: () => chat.sibling(),
      attach: () => chat.upload("图.png", png()),
      import: () => bridge.upload("files.import", { ...at, folder: null, name: "图.png" }, png()),
      agents: () => bridge.call("projects.saveAgents", { ...at, save: [chat.agent], remove: [] }),
      save: () => bridge.subscribe("school.save", { ...at, ifNewer: "ask" }).last(),
      export: () => bridge.call("publish.export", at),
    };
    for (const [name, act] of Object.entries(acts))
      expect.soft(await complaintOf(act()), name).toMatch(/^projectMissing/);
    expect(await complaintOf(bridge.call("memory.setEnabled", { ...at, enabled: true }))).toMatch(
      /请/,
    );
    expect(existsSync(chat.folder)).toBe(false);
  });

  other.model.release("go");
  expect(await other.linesAfter(running)).toEqual(["text: 想一想"]);
  await bridge.call("app.setPresence", { module: null, visible: true });
  await expectNothingLeft(app);
});

test("each screen says so, and nothing of the project runs on @slow", async ({ page }) => {
  await using app = new App();
  await app.open();
  const chat = await chatWithMemory(app, { permission: "full" });
  putFiles(chat.folder, { ...GAME, "index.html": webPage("我的主页", "peach") });
  await showApp(page, app);
  await openCode(page);

  const expectTold = async (screen: string) => {
    await page.getByText("找不到项目文件夹", { exact: true }).waitFor();
    await button(page, "重新定位").waitFor();
    saveScreen(screen, await page.screenshot({ animations: "disabled" }));
  };
  /** Renames the folder, and then gives it its name back. */
  const interrupt = async (screen: string) => {
    REMOVALS.renamed(chat.folder);
    await expectTold(screen);
    await app.untilRunning(isDevBrowser, 0);
    expect(existsSync(chat.folder)).toBe(false);
    renameSync(`${chat.folder} 改名`, chat.folder);
    await button(page, "重试").click();
  };

  await draft(page).fill("还没发的话");
  await interrupt("idle");
  await expect(draft(page)).toHaveValue("还没发的话");

  await button(page.getByRole("navigation"), "预览").click();
  await expectShown(page, "我的主页", "peach");
  await interrupt("preview");
  await expectShown(page, "我的主页", "peach");

  await openMemory(page);
  await page.getByText("计分模块").first().waitFor();
  await interrupt("memory");
  await page.getByText("计分模块").first().waitFor();

  // That screen has no 中止, so what runs must end by itself.
  const sleepers = async () =>
    (await performanceOf(app)).processes.filter(({ name }) => name === "sleep");
  await backToConversation(page);
  chat.model.script([use(bash("sleep 500 &")), say("在后台"), use(bash("sleep 600; true"))]);
  await send(page, "放到后台");
  await answered(page, "在后台");
  await send(page, "等一下");
  await expect.poll(sleepers).toHaveLength(2);
  REMOVALS.deleted(chat.folder);
  await expectTold("command");
  await expect.poll(sleepers).toEqual([]);
  await page.getByRole("link", { name: "返回首页" }).click();
  await expectNothingLeft(app);
  expect(existsSync(chat.folder)).toBe(false);
});
