// What the app costs while its window is minimised, after every module has been used.

import { writeFileSync } from "node:fs";
import { basename } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect } from "@playwright/test";
import { generate } from "../../e2e/canvas/gallery.ts";
import { startBlank } from "../../e2e/canvas/studio.ts";
import { openLesson, STARTERS } from "../../e2e/learning/shelf.ts";
import { createAgent, spoken } from "../../e2e/robot/steps.ts";
import { isAgentServer, isDevBrowser, type ProcessInfo } from "../../e2e/support/processes.ts";
import { answered, button, send } from "../../e2e/support/steps.ts";
import { CODE } from "../../host/support/history.ts";
import { bash, say, use } from "../../host/support/replies.ts";
import { scriptTurn } from "../../host/support/robot.ts";
import { addDashScope } from "../../host/support/services.ts";
import { cpuMs } from "../load.ts";
import type { Measure } from "../report.ts";
import { headline, scaled } from "../rounds.ts";
import { addressOf, Seat } from "./seat.ts";

const MINUTE_MS = scaled(60_000);
/** Chromium is kept for a second after the last look at it, and then has to end. */
const LETTING_GO_MS = 5000;

const spentMs = ({ pid }: ProcessInfo): number => cpuMs(pid, { withEndedChildren: true });

interface Minute {
  percent: number;
  /** Of that, the page's process's. */
  pagePercent: number;
  heavyProcesses: number;
}

async function minuteHidden(): Promise<Minute> {
  await using seat = new Seat();
  await seat.prepare();
  const { app } = seat;
  const { vendor } = await addDashScope(app);
  const chat = await app.chat({ permission: "full" });
  writeFileSync(chat.path("index.html"), "<!doctype html><title>灯</title><h1>会眨眼的灯</h1>");
  const ui = await seat.openWindow();

  await ui.go("#/canvas");
  await startBlank(ui, "黄昏");
  await generate(ui, "1 张图片");
  await ui.go("#/robot");
  await createAgent(ui);
  scriptTurn(vendor, "早上好", "[happy]早上好，今天想聊点什么？");
  await send(ui, "早上好");
  await spoken(ui, "今天想聊点什么？");
  await ui.go("#/learning");
  await openLesson(ui, STARTERS[0].title);
  // Last, so that the window goes with a warm session and a preview open.
  await ui.go(addressOf(chat.at));
  chat.model.script([use(bash("ls")), say(`${CODE}做好了。`)]);
  await send(ui, "看看项目");
  await answered(ui, "做好了。");
  await button(ui.getByRole("navigation"), "预览").click();
  await button(ui, "刷新").waitFor();
  const running = () => [isAgentServer, isDevBrowser].map((isIt) => ui.processes().some(isIt));
  await expect.poll(running).toEqual([true, true]);
  await ui.getByRole("application", { name: "网页" }).waitFor();

  await app.computer.run("xdotool", "getactivewindow", "windowminimize");
  await setTimeout(LETTING_GO_MS);
  const nameOf = ({ args }: ProcessInfo) => basename(args[0] ?? "");
  const heavy = ui.processes().filter((info) => /node|chrom/i.test(nameOf(info)));
  const before = new Map(ui.processes().map((info) => [info.pid, spentMs(info)]));
  await setTimeout(MINUTE_MS);
  const percentOf = (processes: ProcessInfo[]) =>
    processes.reduce(
      (sum, info) => sum + (100 * (spentMs(info) - (before.get(info.pid) ?? 0))) / MINUTE_MS,
      0,
    );
  return {
    percent: percentOf(ui.processes()),
    pagePercent: percentOf(ui.processes().filter((info) => nameOf(info) === "WebKitWebProcess")),
    heavyProcesses: heavy.length,
  };
}

export async function idleCpu(): Promise<Measure[]> {
  const minutes: Minute[] = [];
  while (minutes.length < scaled(3)) minutes.push(await minuteHidden());
  const all = (part: keyof Minute) => minutes.map((minute) => minute[part]);
  return [
    // Under 0.2, at a resolution of one tick.
    { ...headline("of a core (%)", { of: "median", limit: 0.199 }), samples: all("percent") },
    { name: "of that, the page (%)", samples: all("pagePercent") },
    {
      name: "Node and Chromium processes",
      samples: all("heavyProcesses"),
      target: { of: "max", limit: 0 },
    },
  ];
}
