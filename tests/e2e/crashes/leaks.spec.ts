// Entering, using and leaving every module, round after round, leaves nothing behind.

import { expect, type Page, test } from "@playwright/test";
import { App } from "../../host/support/app.ts";
import type { Chat } from "../../host/support/chat.ts";
import { putFiles } from "../../host/support/files.ts";
import { say, use, write } from "../../host/support/replies.ts";
import { addDashScope } from "../../host/support/services.ts";
import { OpenWorkspace } from "../../host/support/workspace.ts";
import { expectShown, panelOf, webPage } from "../agent-tools/panel.ts";
import { form, openCanvas } from "../canvas/studio.ts";
import { log } from "../conversations/chat.ts";
import { GAME, openMemory } from "../memory/cards.ts";
import { backToConversation, openPlugins, rowsOf } from "../plugins/page.ts";
import { agentTitle, createAgent, openRobot } from "../robot/steps.ts";
import { accountMenu, answered, button, composer, openCode, send } from "../support/steps.ts";
import { IS_THOROUGH } from "../support/thorough.ts";
import { type Footprint, footprintOf, leasesOf, showApp } from "./footprint.ts";

const [WARM_UP, ROUNDS] = IS_THOROUGH ? [5, 100] : [1, 3];

/**
 * How far each may end above the baseline. Over 100 rounds, one of any counted thing in each round
 * is too much. Pools of threads and connections come and go. The page's heap gains about 5 MiB of
 * compiled code and of queries, which are cached for five minutes.
 * The rest of PSS is the program's code, whose share depends on who else is running it.
 */
const SLACK: Omit<Footprint, "pssMib"> = {
  processes: 0,
  descriptors: 8,
  threads: 8,
  anonymousMib: 25,
  pageHeapMib: 8,
  nodes: 50,
  listeners: 10,
};

const follow = (page: Page, name: string) => page.getByRole("link", { name, exact: true }).click();
const leave = (page: Page) => page.getByRole("link", { name: "返回首页" }).click();

async function visitCode(page: Page, chat: Chat, round: number): Promise<void> {
  await openCode(page);
  await backToConversation(page);
  await log(page).waitFor();
  await composer(page).fill(`第 ${round} 轮`);
  if (round % 10 === 0) {
    const title = `第 ${round} 版`;
    chat.model.script([use(write("index.html", webPage(title, "mint"))), say(`${title}好了`)]);
    await send(page, "改一改");
    await answered(page, `${title}好了`);
    await button(page.getByRole("navigation"), "预览").click();
    await expectShown(page, title, "mint");
    await button(page.getByRole("navigation"), "预览").click();
    await panelOf(page).waitFor({ state: "hidden" });
  }
  const files = button(page.getByRole("navigation"), "文件");
  await files.click();
  await page.getByRole("treeitem", { name: "index.html" }).waitFor();
  await files.click();
  await follow(page, "成果");
  await page.getByRole("main").getByRole("listitem").first().waitFor();
  await openMemory(page);
  await page.getByText("计分模块").first().waitFor();
  await follow(page, "项目设置");
  await page.getByRole("main").getByText(chat.agent.name).first().waitFor();
  await openPlugins(page);
  await rowsOf(page).first().waitFor();
  await leave(page);
}

async function visitTheRest(page: Page, round: number): Promise<void> {
  await openCanvas(page);
  await form(page).waitFor();
  await log(page).locator("img").first().waitFor();
  await composer(page).fill(`第 ${round} 轮`);
  await leave(page);

  await openRobot(page);
  await agentTitle(page, "学习伙伴").waitFor();
  await leave(page);

  await page.getByRole("link", { name: "Makelore Learning｜AI 学习" }).click();
  await page.getByRole("list", { name: "学习项目" }).getByRole("link").first().click();
  await page.getByRole("article", { name: "项目说明" }).waitFor();
  await leave(page);

  await accountMenu(page, "设置");
  await follow(page, "运行状态");
  await page.getByText("界面的实时更新").waitFor();
  await button(page, "返回").click();
  await page.getByRole("heading", { name: "一念成光，万物可创。" }).waitFor();
}

test.use({ contextOptions: { reducedMotion: "reduce" } });

test("every module is entered and left, and nothing piles up", async ({ page }) => {
  test.setTimeout(30 * 60_000);
  await using app = new App();
  await app.open();
  await addDashScope(app);
  const [chat, workspace] = [await app.chat(), await OpenWorkspace.create(app)];
  putFiles(chat.folder, { ...GAME, "index.html": webPage("初版", "peach") });
  await app.bridge.call("memory.setEnabled", { projectId: chat.at.projectId, enabled: true });
  await Promise.all([workspace.generate(), chat.turn("你好", say("你好呀"))]);
  // Only the page may keep these two in memory.
  app.bridge.unsubscribe(chat.feed);
  app.bridge.unsubscribe(workspace.feed);
  await showApp(page, app);
  await openRobot(page);
  await createAgent(page);
  await leave(page);

  const devTools = await page.context().newCDPSession(page);
  const tour = async (round: number) => {
    await visitCode(page, chat, round);
    await visitTheRest(page, round);
  };
  const atRest = async () => {
    await expect
      .poll(() => leasesOf(app))
      .not.toContainEqual(expect.not.stringMatching(/^null service/));
    return footprintOf(app, devTools);
  };

  for (let round = 1 - WARM_UP; round <= 0; round++) await tour(round);
  const baseline = await atRest();
  const leases = await leasesOf(app);
  const figures: Record<string, Footprint> = { baseline };
  for (let round = 1; round <= ROUNDS; round++) {
    await tour(round);
    if (round % 25 === 0 || round === ROUNDS) figures[`round ${round}`] = await atRest();
  }
  console.table(figures);

  await expect.poll(() => leasesOf(app)).toEqual(leases);
  const excess = async () => {
    const now = await footprintOf(app, devTools);
    const names = Object.keys(SLACK) as (keyof typeof SLACK)[];
    const over = names.filter((name) => now[name] > baseline[name] + SLACK[name]);
    return over.map((name) => `${name}: ${baseline[name]} → ${now[name]}`);
  };
  await expect.poll(excess).toEqual([]);
});
