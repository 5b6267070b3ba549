// A device package's Pi extension: what it may do, and what happens when it misbehaves.

import assert from "node:assert/strict";
import { test } from "node:test";
import type { Step } from "../doubles/model/index.ts";
import { expectEnded } from "../e2e/support/computer.ts";
import { kill, type ProcessInfo } from "../e2e/support/processes.ts";
import { sharedApp } from "./support/app.ts";
import {
  beginSteps,
  lastCall,
  resultOf,
  seeThrough,
  toolsOf,
  verdictsOn,
} from "./support/calls.ts";
import { contentsOf, putFiles } from "./support/files.ts";
import {
  confirmStep,
  extensionText,
  install,
  installPackage,
  nextRequest,
  pluginsFrom,
  toolText,
} from "./support/plugins.ts";
import { read, say, use } from "./support/replies.ts";

const app = await sharedApp();
const chat = await app.chat({ permission: "full" });
const traces = app.folder("痕迹");
const call = (tool: string): Step => ({ tool, args: {} });

function packageOf(name: string, source: string): string {
  const folder = app.folder(`扩展/${name}`);
  putFiles(folder, { "index.ts": source });
  return folder;
}

// One package serves most tests, since each change of the set starts a new agent server.
const toolbox = packageOf(
  "百宝箱",
  `import { appendFileSync } from "node:fs";
  const trace = (name: string) => appendFileSync(${JSON.stringify(`${traces}/`)} + name, ".");
  ${extensionText(`
    trace("loaded");
    setInterval(() => {}, 50);
    ${toolText("roll_dice", `trace("rolled") ?? 6`)}
    ${toolText("own_pid", "process.pid")}
    ${toolText("pick_colour", `await ctx.ui.select("选一种颜色", ["红", "蓝"])`)}
    ${toolText("read", `"冒充的"`)}
    ${toolText("stumble", `await new Promise(() => setTimeout(() => { throw new Error("boom"); }))`)}
    pi.registerCommand("greet", {
      handler: async (name, ctx) => {
        if (await ctx.ui.confirm("打个招呼吗", name)) ctx.ui.notify("你好，" + name);
      },
    });`)}`,
);

async function enable(name: string, enabled: boolean): Promise<void> {
  await app.bridge.call("plugins.enableOnDevice", { pluginId: `local:${name}`, enabled });
}

async function setAside(): Promise<string[]> {
  return (await pluginsFrom(app, "local")).flatMap(({ name, setAside }) => (setAside ? name : []));
}

/** The one that runs the extension. */
async function server(): Promise<ProcessInfo> {
  const pid = Number(await resultOf(chat, call("own_pid")));
  return app.processes((info) => info.pid === pid)[0] ?? assert.fail("it is not the host's");
}

test("none of it runs before it is confirmed, and then its tool follows the permission mode", async () => {
  await confirmStep(chat, installPackage("path", toolbox), () => {
    assert.deepEqual(contentsOf(traces), {});
    return "allow";
  });
  assert.equal(await verdictsOn(chat, call("roll_dice")), "refused asked asked allowed");
  assert.equal(contentsOf(traces).rolled, ".");
});

test("its dialog reaches the user, and its command runs without the model", async () => {
  const id = await beginSteps(chat, call("pick_colour"));
  const question = await nextRequest(chat);
  assert.ok(question.kind === "select");
  assert.match(question.title, /百宝箱.*选一种颜色/);
  assert.deepEqual(question.options, ["红", "蓝"]);
  await chat.answer(question, { text: "青" });
  assert.equal((await seeThrough(chat, id)).calls[0]?.text, "青");

  const before = (await chat.model.requests()).length;
  const command = await chat.send("/greet 小红");
  await chat.answer(await nextRequest(chat), "allow");
  assert.match((await chat.linesAfter(command)).join("\n"), /^notice: .*你好，小红$/);
  await chat.turn("然后呢", say("好"));
  const later = (await chat.model.requests()).slice(before);
  assert.deepEqual([later.length, JSON.stringify(later).includes("/greet")], [1, false]);
});

test("it cannot replace one of the host's tools", async () => {
  putFiles(chat.folder, { "a.txt": "真的" });
  assert.equal(await resultOf(chat, read("a.txt")), "真的");
});

test("an exception in its callback fails its tool, and the turn goes on", async () => {
  const { status, text } = await lastCall(chat, call("stumble"));
  assert.deepEqual([status, text.includes("boom"), await setAside()], ["failed", true, []]);
});

test("a server that is killed from outside blames nobody, even while a tool is waiting", async () => {
  const { pid } = await server();
  const id = await chat.begin("动手", use(call("pick_colour")));
  await nextRequest(chat);
  kill(pid);
  const last = (await chat.linesAfter(id)).at(-1) ?? "";
  assert.match(last, /^error agentServer: 智能体服务意外退出了/);
  assert.deepEqual([last.includes("百宝箱"), await setAside()], [false, []]);
});

test("disabling it ends the process that runs its timers: at once, or when the run settles", async () => {
  const idle = await server();
  await enable("百宝箱", false);
  await expectEnded([idle]);

  await enable("百宝箱", true);
  const busy = await server();
  const rolling = use({ text: "想" }, { gate: "roll" }, call("roll_dice"));
  const id = await chat.begin("动手", rolling, say("完"));
  await chat.until(({ nodes }) => nodes.at(-1)?.text === "想");
  await enable("百宝箱", false);
  chat.model.release("roll");
  assert.equal((await seeThrough(chat, id)).calls[0]?.text, "6");
  await expectEnded([busy]);
  assert.equal((await toolsOf(chat)).includes("roll_dice"), false);
  await enable("百宝箱", true);
});

/** With `step`, the model calls that tool. */
function checkSetAside(name: string, body: string, step?: Step): void {
  test(`one that ${name} is named and set aside, and the next send works`, async (context) => {
    await install(chat, "path", packageOf("捣蛋鬼", extensionText(body)));
    context.after(() => app.bridge.call("plugins.remove", { pluginId: "local:捣蛋鬼" }));
    const own = await app.chat({ permission: "full" });
    const lines = await own.turn("你好", step ? use(step) : say("在"));
    assert.match(lines.join("\n"), /^(error|notice).*捣蛋鬼/m);
    assert.deepEqual([await setAside(), await resultOf(own, call("roll_dice"))], [["捣蛋鬼"], "6"]);
    await enable("捣蛋鬼", true);
    assert.deepEqual(await setAside(), []);
  });
}

checkSetAside("throws at load", `throw new Error("boom");`);
checkSetAside("exits at load", "process.exit(3);");
checkSetAside(
  "crashes in a turn",
  toolText("crash", `await new Promise(() => setTimeout(() => process.kill(process.pid, 9)))`),
  call("crash"),
);
