// What a run asks the user, what it remembers, and when it gives up.

import assert from "node:assert/strict";
import { test } from "node:test";
import { lastSent } from "../e2e/support/fixtures.ts";
import { App, sharedApp } from "./support/app.ts";
import { refusalOf } from "./support/bridge.ts";
import type { Chat } from "./support/chat.ts";
import { ask, bash, say, use, write } from "./support/replies.ts";

const app = await sharedApp();
const { bridge } = app;

const title = "要什么颜色？";
const SELECT = { kind: "select", title, options: ["红", "蓝"] };

function check(question: object, answer: Parameters<Chat["answer"]>[1], heard: string): void {
  test(`${JSON.stringify(question)} is answered with ${JSON.stringify(answer)}`, async () => {
    // Asking changes nothing, so even a plan may.
    const chat = await app.chat({ permission: "plan" });
    const id = await chat.begin("问吧", use(ask(question)), say("完"));
    const request = await chat.question();
    assert.deepEqual(request, { id: request.id, ...question });
    await chat.answer(request, answer);
    assert.deepEqual(
      [await chat.linesAfter(id), (await lastSent(chat.model)).at(-1)],
      [[`ask_user ${title}: ${heard}`, "text: 完"], `tool: ${heard}`],
    );
  });
}

check(SELECT, { text: "蓝" }, "用户回答：蓝");
check(SELECT, { text: "都不要" }, "用户回答：都不要");
check(SELECT, "cancel", "用户跳过了这个问题，没有回答。");
check({ kind: "confirm", title }, "allow", "用户回答：是");
check({ kind: "confirm", title }, "deny", "用户回答：否");
check({ kind: "input", title, initial: "红" }, { text: "绿" }, "用户回答：绿");
check({ kind: "editor", title, initial: "一\n二" }, { text: "一\n三" }, "用户回答：一\n三");

test("a choice with no options goes back to the model", async () => {
  const chat = await app.chat();
  assert.deepEqual(await chat.turn("问吧", use(ask({ kind: "select", title })), say("完")), [
    `ask_user ${title} (failed): select 需要 options。请给出选项，或改用 input。`,
    "text: 完",
  ]);
});

test("a late answer does not answer the next question, and an abort withdraws that", async () => {
  const chat = await app.chat();
  const id = await chat.begin("问吧", use(ask(SELECT), ask({ kind: "confirm", title: "确定？" })));
  const first = await chat.question();
  await chat.answer(first, { text: "红" });
  const second = await chat.question();
  const expired = { code: "conflict", message: "这个请求已经失效了，不需要再回答。", detail: null };
  assert.deepEqual(await refusalOf(chat.answer(first, "allow")), expired);
  await chat.abort();
  assert.deepEqual(await refusalOf(chat.answer(second, "allow")), expired);
  assert.deepEqual(await chat.linesAfter(id), [
    `ask_user ${title}: 用户回答：红`,
    "ask_user 确定？ (stopped): ",
    "notice (stopped): 已中止。",
  ]);
  assert.deepEqual(await chat.turn("继续", say("好")), ["text: 好"]);
});

const COMMAND = "echo 已允许";

async function allowAlways(chat: Chat): Promise<Chat> {
  const id = await chat.begin("跑吧", use(bash(COMMAND)), say("完"));
  const request = await chat.approval();
  assert.equal(request.canRemember, true);
  await chat.answer(request, "allowAlways");
  await chat.linesAfter(id);
  return chat;
}

/** `asked`, or what came of running `command`. */
async function attempt(chat: Chat, command = COMMAND): Promise<string | undefined> {
  const id = await chat.begin("再跑", use(bash(command)), say("完"));
  const { state } = await chat.until(
    ({ nodes, state }) =>
      nodes.some((node) => node.id === id) && (state.request !== null || state.run === "idle"),
  );
  if (state.request) await chat.answer(state.request, "deny");
  const [line] = await chat.linesAfter(id);
  return state.request ? "asked" : line;
}

const RAN = `bash ${COMMAND}: 已允许`;

test("始终允许 covers exactly that command, in that project", async () => {
  const chat = await allowAlways(await app.chat());
  assert.deepEqual(
    [
      await attempt(await chat.sibling()),
      await attempt(chat, `${COMMAND}; touch a`),
      await attempt(chat, "echo"),
      await attempt(await app.chat()),
    ],
    [RAN, "asked", "asked", "asked"],
  );
});

test("始终允许 outlives a restart, outside the project, until it is revoked", async () => {
  await using own = new App();
  await own.open();
  const chat = await allowAlways(await own.chat());
  const inProject = own.computer
    .filesHolding(COMMAND)
    .filter((file) => file.startsWith(chat.folder));
  assert.deepEqual(inProject, [chat.historyFile]);
  await own.restart();
  await chat.reopen();
  assert.deepEqual([(await chat.project()).allowedCommands, await attempt(chat)], [[COMMAND], RAN]);
  await own.bridge.call("projects.revokeCommand", {
    projectId: chat.at.projectId,
    command: COMMAND,
  });
  assert.deepEqual([(await chat.project()).allowedCommands, await attempt(chat)], [[], "asked"]);
});

test("始终允许 does not reach into a plan, or into another folder", async () => {
  const chat = await allowAlways(await app.chat());
  const { projectId } = chat.at;
  await bridge.call("projects.setPermission", { projectId, mode: "plan" });
  assert.equal(
    await attempt(chat),
    `bash ${COMMAND} (stopped): 现在是“仅规划”模式，只能读取，不能写文件、运行命令或进行其他操作。`,
  );
  await bridge.call("projects.relocate", { projectId, path: app.folder("同学的") });
  assert.deepEqual((await chat.project()).allowedCommands, []);
});

const FAILING = use(bash("false"));
const FAILED = "bash false (failed): 命令失败，退出码 1。";
const STUCK =
  "error stuck: 同一个操作已经失败了 3 次，为了不浪费用量，先停下了。请看看失败的原因，再告诉智能体换个办法。";

test("the third same failure stops the run, and the user can go on", async () => {
  const chat = await app.chat({ permission: "full" });
  const never = { when: "跑吧", steps: [{ gate: "never" }] };
  const lines = await chat.turn("跑吧", FAILING, FAILING, FAILING, never);
  assert.deepEqual(lines, [FAILED, FAILED, FAILED, STUCK]);
  assert.deepEqual(await chat.turn("再试", FAILING, say("好")), [FAILED, "text: 好"]);
});

test("a run that was stuck still says so when it is read from disk", async () => {
  const chat = await app.chat({ permission: "full" });
  await chat.turn("跑吧", FAILING, FAILING, FAILING, use({ gate: "never" }));
  const { nodes } = await bridge.call("conversations.earlier", { ...chat.at, before: 2 ** 40 });
  assert.equal(`error stuck: ${nodes.at(-1)?.text}`, STUCK);
});

test("failing again after each fix is not being stuck", async () => {
  const chat = await app.chat({ permission: "full" });
  const fix = use(write("a", ""), bash("false"));
  assert.equal((await chat.turn("跑吧", fix, fix, fix, fix, say("完"))).at(-1), "text: 完");
});
