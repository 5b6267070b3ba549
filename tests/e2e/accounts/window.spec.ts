// The shell around the page, in the real window, on a desktop of its own.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { held } from "../conversations/chat.ts";
import { test } from "../support/desktop.ts";
import { outcomeOf, type ProcessInfo } from "../support/processes.ts";
import {
  answered,
  button,
  composer,
  openCode,
  send,
  setUpConversation,
  submit,
  timeline,
} from "../support/steps.ts";
import type { WindowApp } from "../support/window.ts";

test.use({ packaged: true });

const isPage = ({ args }: ProcessInfo) => args[0]?.endsWith("WebKitWebProcess");

function drawsInSoftware(app: WindowApp): boolean {
  const page = app.processes().find(isPage);
  return readFileSync(`/proc/${page?.pid}/environ`, "utf8").includes(
    "WEBKIT_DISABLE_COMPOSITING_MODE",
  );
}

test("a run goes on in the tray and keeps the computer awake; quitting loses nothing", async ({
  app,
  computer,
  desktop,
  model,
}) => {
  const question = app.getByRole("alertdialog", { name: "还有任务在进行，要退出吗？" });
  const expectWindows = (count: number) => expect.poll(() => desktop.windows()).toHaveLength(count);
  async function begin(gate: string): Promise<void> {
    model.script([held(gate, `正在${gate}。`, `${gate}完成。`)]);
    await send(app, `请${gate}`);
    await timeline(app).getByText(`正在${gate}。`).waitFor();
  }
  async function sendToTray(): Promise<void> {
    await desktop.closeWindow();
    await question.waitFor();
    await app.pressLast("在后台继续");
    await expectWindows(0);
  }
  async function reopen(): Promise<void> {
    await app.start();
    await app.getByText("今天想创造点什么").waitFor();
    await openCode(app);
  }

  await test.step("sleep is held off by a run, and not before", async () => {
    await setUpConversation(app, model.baseUrl);
    await expect.poll(() => desktop.inhibited()).toEqual([]);
    await begin("画地图");
    await expect.poll(() => desktop.inhibited()).not.toEqual([]);
  });

  await test.step("closing the window asks first", async () => {
    await desktop.closeWindow();
    await question.waitFor();
    await app.screenshot("quit-question");
    await submit(question, "取消");
    await sendToTray();
  });

  await test.step("the run ends out of sight, and the tray brings the window back", async () => {
    model.release("画地图");
    await expect.poll(() => desktop.inhibited()).toEqual([]);
    expect(await desktop.trayMenu()).toEqual(["打开 Makelore", "退出"]);
    await desktop.pickInTray("打开 Makelore");
    await expectWindows(1);
    await question.waitFor({ state: "hidden" });
    await answered(app, "画地图完成。");
  });

  await test.step("a second start shows the first one's window", async () => {
    await begin("加音效");
    await sendToTray();
    const second = await outcomeOf(computer.start(computer.program("makelore"), []));
    expect(second.code, second.stderr).toBe(0);
    await expectWindows(1);
  });

  await test.step("quitting from the tray asks too, and ends everything", async () => {
    await question.waitFor({ state: "hidden" });
    await desktop.pickInTray("退出");
    await question.waitFor();
    await app.endedBy(() => app.pressLast("仍然退出"));
    await expect.poll(() => desktop.inhibited()).toEqual([]);
    await reopen();
    await timeline(app).getByText("正在加音效。").waitFor();
  });

  await test.step("the size and the last letters typed survive closing at once", async () => {
    await desktop.resizeWindow("1040x660");
    await expect.poll(() => app.size()).toBe("1040x660");
    await app.endedBy(async () => {
      await composer(app).fill("还没写完的想法");
      await desktop.closeWindow();
    });
    await reopen();
    await expect.poll(() => composer(app).inputValue()).toBe("还没写完的想法");
    await expect.poll(() => desktop.windows()).toEqual(["1040x660"]);
  });
});

// A screenshot never returns in safe mode, so this takes none.
test("safe mode comes by flag for one start, and stays after two failed starts", async ({
  app,
  computer,
}) => {
  const failedStarts = (): number =>
    JSON.parse(readFileSync(join(computer.dataDir, "startup.json"), "utf8")).unfinished;
  async function check(isSafe: boolean, ...args: string[]): Promise<void> {
    await app.start(...args);
    // It shows only once the start has counted as a success.
    await button(app, "登录").waitFor();
    expect(drawsInSoftware(app)).toBe(isSafe);
  }
  await button(app, "登录").waitFor();
  await app.quit();

  await check(true, "--safe-mode");
  await app.quit();
  await check(false);
  await app.quit();

  // A start that paints before it is killed resets the count, and the loop makes up for it.
  while (failedStarts() < 2) {
    const before = failedStarts();
    const doomed = computer.start(computer.program("makelore"), []);
    const begun = () => failedStarts() !== before || doomed.descendants().some(isPage);
    await doomed.whileRunning(expect.poll(begun, { intervals: [10] }).toBe(true));
    await doomed.killAll();
  }

  for (const _ of ["at once", "and the next time"]) {
    await check(true);
    await app.getByText("已改用安全模式").waitFor();
    await app.quit();
  }
});
