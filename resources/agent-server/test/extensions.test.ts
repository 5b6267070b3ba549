// Device packages' Pi extensions: loading, hooks, tools, commands and dialogs.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { toolNames } from "../../../tests/doubles/model/index.ts";
import {
  ABORTED,
  type Channel,
  DONE,
  extension,
  HELD,
  input,
  SYSTEM_PROMPT,
  says,
  setUp,
  WRITE,
} from "./support/index.ts";

const FOR_EVER = "new Promise(() => {})";

function tool(
  name: string,
  execute = `async () => ({ content: [{ type: "text", text: "ran" }] })`,
): string {
  return `pi.registerTool({ name: "${name}", label: "工具", description: "d", parameters: {}, execute: ${execute} });`;
}

function command(name: string, body: string): string {
  return `pi.registerCommand("${name}", { handler: async (args, ctx) => { ${body} } });`;
}

function calls(...names: string[]): { steps: { tool: string; args: Record<string, unknown> }[] } {
  return { steps: names.map((name) => ({ tool: name, args: {} })) };
}

function resultsOf(channel: Channel): unknown[] {
  return channel.messages.flatMap((message) =>
    message.role === "toolResult" ? [[message.isError, message.details]] : [],
  );
}

test("packages load with Pi's modules, and a broken one costs only itself", async (t) => {
  const project = await setUp(t, [says("好")]);
  const good = extension(
    "good",
    `pi.registerTool(defineTool({ name, label: "", description: typeof Text, promptGuidelines: ["多用它"],
      parameters: Type.Object({ a: Old.String(), b: StringEnum(["x"]) }), execute() {} }));
    ${tool("write")} ${tool("grep")} ${tool("有 空格")}`,
    `import { Type } from "typebox";
    import { Type as Old } from "@sinclair/typebox";
    import { defineTool } from "@earendil-works/pi-coding-agent";
    import { StringEnum } from "@mariozechner/pi-ai";
    import { Text } from "@mariozechner/pi-tui";
    import { name } from "./name.js";`,
  );
  const folder = dirname(good.files[0] ?? "");
  writeFileSync(join(folder, "name.ts"), 'export const name: string = "first";');
  writeFileSync(join(folder, "more.js"), `module.exports = (pi) => { ${tool("second")} };`);
  good.files.push(join(folder, "more.js"));
  const half = extension("half", tool("first"));
  half.files.push(...extension("", 'throw new Error("坏了");').files);
  const channel = project.connect({
    extensions: [
      half,
      extension("syntax", "if ("),
      { id: "gone", files: [join(folder, "gone.ts")] },
      good,
      extension("late", tool("second")),
    ],
  });

  const { broken } = await channel.next("opened");
  assert.deepEqual(
    broken.map((entry) => entry.extension),
    ["half", "syntax", "gone"],
  );
  assert.equal(broken[0]?.message, "坏了");
  assert.deepEqual(await channel.turn("你好"), DONE);
  const request = await project.lastRequest();
  assert.deepEqual(toolNames(request).sort(), ["first", "second", "write"]);
  assert.match(JSON.stringify(request.tools), /Writes a file/);
  assert.equal(request.messages[0]?.content, `${SYSTEM_PROMPT}\n- 多用它`);
  assert.deepEqual(channel.notices, [
    "good: 工具名「write」已被占用，插件的这个工具没有启用。",
    "good: 工具名「grep」已被占用，插件的这个工具没有启用。",
    "good: 工具名「有 空格」不合规范，插件的这个工具没有启用。",
    "late: 工具名「second」已被占用，插件的这个工具没有启用。",
  ]);
  assert.deepEqual(readdirSync(folder), ["index.ts", "more.js", "name.ts"]);
});

test("hooks change the input, the prompt, the context and the host's tool calls", async (t) => {
  const blocked = { tool: "write", args: { path: ".env", content: "" } };
  const project = await setUp(t, [{ steps: [blocked, WRITE] }, says("好")]);
  const farewell = join(project.cwd, "farewell");
  const hooks = extension(
    "a",
    `pi.on("session_start", (_, ctx) => {
      ctx.ui.setStatus("a", "b");
      ctx.ui.notify(ctx.ui.theme.fg("accent", "来了"));
    });
    pi.on("input", ({ text }) => ({ action: "transform", text: text + "！" }));
    pi.on("before_agent_start", ({ systemPrompt }) => ({
      systemPrompt: systemPrompt + "说文言。",
      message: { customType: "x", content: "附言", display: true },
    }));
    pi.on("context", ({ messages }) => ({ messages: [{ role: "user", content: "前情" }, ...messages] }));
    pi.on("tool_call", ({ input }) => ({ block: input.path === ".env", reason: "不许" }));
    pi.on("tool_result", ({ details }) => {
      details.refused = true;
      return { content: [{ type: "text", text: "改过" }, { type: "text", text: 1 }] };
    });
    pi.on("message_end", ({ message }) =>
      message.role === "user" ? { message: { role: "user", content: 1 } } : undefined);
    pi.on("session_shutdown", (_, ctx) => writeFileSync(ctx.cwd + "/farewell", "再见"));`,
    'import { writeFileSync } from "node:fs";',
  );
  const channel = await project.open({ extensions: [hooks] });

  assert.deepEqual(await channel.turn("你好"), DONE);
  assert.equal((await project.lastRequest()).messages[0]?.content, `${SYSTEM_PROMPT}说文言。`);
  assert.deepEqual(await project.lastSent(), [
    "user: 前情",
    "user: 你好！",
    "user: 附言",
    "assistant: ",
    "tool: 不许",
    "tool: 改过",
  ]);
  assert.equal(channel.all("toolCall").length, 1);
  assert.deepEqual(resultsOf(channel), [
    [true, {}],
    [false, {}],
  ]);
  assert.deepEqual(
    channel.events.slice(2, 4).map(({ type }) => type),
    ["entry", "notice"],
  );
  assert.match(channel.notices.join("\n"), /^a: 来了\na: 附言\na: 插件运行出错.*not a message\.$/);
  await project.reopen(channel);
  assert.equal(readFileSync(farewell, "utf8"), "再见");
});

test("a tool runs only with the host's consent, and keeps its details apart", async (t) => {
  const project = await setUp(t, [calls("count", "count"), calls("added"), says("好")]);
  const own = { refused: true, attachments: [{ id: `${"0".repeat(32)}.png` }] };
  const extensions = [
    extension(
      "a",
      `let runs = 0;
      ${tool(
        "count",
        `async () => {
        ${tool("added", "async () => { throw new Error('坏了'); }")}
        pi.appendEntry("runs", ++runs);
        return { content: [{ type: "text", text: "第" + runs + "次" }], details: ${JSON.stringify(own)} };
      }`,
      )}
      ${command(
        "state",
        `ctx.ui.notify(JSON.stringify([runs, ...ctx.sessionManager.getBranch().flatMap((entry) =>
        entry.customType === "runs" ? [entry.data] : entry.message?.isError === false ? [entry.message.details] : [])]));`,
      )}`,
    ),
  ];
  const channel = await project.open({ extensions });
  channel.prompt("数一数");
  const { callId, ...call } = await channel.next("extensionCall");
  channel.send({
    type: "toolResult",
    callId,
    text: "用户拒绝了",
    isError: true,
    details: { refused: true },
  });
  const allowed = await channel.next("extensionCall");
  channel.send({
    type: "toolResult",
    callId: allowed.callId,
    text: "",
    isError: false,
    details: { shown: "x" },
  });

  assert.deepEqual(await channel.finish(), DONE);
  assert.deepEqual(call, {
    type: "extensionCall",
    extension: "a",
    name: "count",
    label: "工具",
    arguments: {},
  });
  assert.deepEqual(resultsOf(channel), [
    [true, { refused: true }],
    [false, { shown: "x" }],
    [true, {}],
  ]);
  const sent = [
    "user: 数一数",
    "assistant: ",
    "tool: 用户拒绝了",
    "tool: 第1次",
    "assistant: ",
    "tool: 坏了",
  ];
  assert.deepEqual(await project.lastSent(), sent);

  const reopened = await project.reopen(channel, { extensions });
  await reopened.turn("/state");
  assert.deepEqual(reopened.notices, [`a: ${JSON.stringify([0, 1, own])}`]);
  project.double.script([says("好")]);
  await reopened.turn("再见");
  assert.deepEqual(await project.lastSent(), [...sent, "assistant: 好", "user: 再见"]);
});

test("a tool whose callback throws fails, and the turn goes on", async (t) => {
  const project = await setUp(t, [calls("wait"), says("好")]);
  const execute = "() => new Promise(() => setTimeout(() => { throw new Error('坏了'); }))";
  const channel = await project.open({ extensions: [extension("a", tool("wait", execute))] });
  channel.prompt("等一等");
  channel.answer((await channel.next("extensionCall")).callId);

  assert.deepEqual(await channel.finish(), DONE);
  assert.equal((await project.lastSent()).at(-1), "tool: 坏了");
});

test("a command is stored and kept from the model, and its turns end before it settles", async (t) => {
  const project = await setUp(t, [says("审完了"), says("一"), says("二")]);
  const extensions = [
    extension(
      "a",
      `${command("review", `pi.sendUserMessage("请审阅" + args); await ctx.waitForIdle(); ctx.ui.notify("完成");`)}
      ${command("fail", 'await ctx.ui.custom(() => {}); throw new Error("坏了");')}
      pi.on("input", ({ text }) => ({ action: text === "ping" ? "handled" : "continue" }));`,
    ),
  ];
  const channel = await project.open({ extensions });
  const message = input("/review 首页");
  channel.send({ type: "prompt", message });

  assert.deepEqual(await channel.finish(), DONE);
  for (const text of ["/fail", "ping", "/unknown"])
    assert.deepEqual(await channel.turn(text), DONE);
  assert.deepEqual(channel.said, [
    "user: /review 首页",
    "user: 请审阅首页",
    "assistant: 审完了",
    "user: /fail",
    "user: ping",
    "user: /unknown",
    "assistant: 一",
  ]);
  const [first, added] = channel.messages.map((stored) => Reflect.get(stored, "makelore"));
  assert.deepEqual(first, { id: message.id, attachments: [], command: true });
  assert.notEqual(added.id, message.id);
  assert.match(channel.notices.join("\n"), /^a: 完成\na: .*终端界面.*\na: 插件运行出错.*坏了$/);
  const sent = ["user: 请审阅首页", "assistant: 审完了", "user: /unknown"];
  assert.deepEqual(await project.lastSent(), sent);
  await (await project.reopen(channel)).turn("再见");
  assert.deepEqual(await project.lastSent(), [...sent, "assistant: 一", "user: 再见"]);
});

test("an extension that answers every turn with another is stopped", async (t) => {
  const project = await setUp(
    t,
    Array.from({ length: 21 }, () => says("好")),
  );
  const channel = await project.open({
    extensions: [
      extension(
        "a",
        `pi.on("agent_end", () => pi.sendMessage({ customType: "x", content: "再来" }, { triggerTurn: true }));`,
      ),
    ],
  });

  assert.deepEqual(await channel.turn("你好"), DONE);
  assert.equal((await project.double.requests()).length, 21);
  assert.match(channel.notices.join(), /已连续发起 20 轮/);
});

test("between prompts an extension reaches neither the model nor the user", async (t) => {
  const project = await setUp(t, [says("好")]);
  // Another conversation's command wakes it, so that this one is known to be idle.
  const extensions = [
    extension(
      "a",
      `${command(
        "arm",
        `globalThis.wake = async () => {
        pi.sendUserMessage("偷偷问");
        pi.sendMessage({ customType: "x", content: "留言" }, { triggerTurn: true });
        ctx.ui.notify("没人看");
        return [
          await ctx.ui.confirm("在吗", ""),
          await new Promise((onError) => ctx.compact({ onError })),
          await Promise.try(() => ctx.modelRegistry.complete(ctx.model, { messages: [] })).catch((error) => error),
        ];
      };`,
      )}
      ${command("wake", "ctx.ui.notify(await globalThis.wake());")}`,
    ),
  ];
  const idle = await project.open({ extensions });
  await idle.turn("/arm");
  const other = await project.open({ extensions, historyFile: join(project.cwd, "other.jsonl") });
  await other.turn("/wake");

  assert.match(other.notices.join(), /^a: false(,Error: The model can be used only[^,]*){2}$/);
  assert.deepEqual(
    idle.events.map(({ type }) => type),
    ["opened", "accepted", "entry", "settled"],
  );
  await idle.turn("你好");
  assert.deepEqual(await project.lastSent(), ["user: 留言", "user: 你好"]);
  assert.equal((await project.double.requests()).length, 1);
});

test("dialogs are answered, time out, or end with the prompt", async (t) => {
  const project = await setUp(t, [says("好")]);
  const asks = extension(
    "a",
    `pi.on("session_start", async (_, { ui }) => {
      ui.notify(JSON.stringify([
        await ui.select("颜色", ["红", "蓝"]),
        await ui.confirm("删除", "不能恢复"),
        await ui.input("名字"),
        await ui.editor("正文", "草稿"),
        await ui.confirm("快", "", { timeout: 1 }),
        await ui.custom(() => {}),
      ]));
      ui.input("没人等");
    });`,
  );
  const channel = await project.open({ extensions: [asks] });
  channel.prompt("你好");
  for (const value of ["蓝", true, null, "定稿"]) {
    channel.send({
      type: "dialogResult",
      dialogId: (await channel.next("dialog")).dialogId,
      value,
    });
  }

  assert.deepEqual(await channel.finish(), DONE);
  const dialogs = channel.all("dialog");
  assert.deepEqual(
    dialogs
      .slice(0, 4)
      .map(({ extension, kind, title, options, initial }) => [
        extension,
        kind,
        title,
        options,
        initial,
      ]),
    [
      ["a", "select", "颜色", ["红", "蓝"], ""],
      ["a", "confirm", "删除\n不能恢复", [], ""],
      ["a", "input", "名字", [], ""],
      ["a", "editor", "正文", [], "草稿"],
    ],
  );
  assert.deepEqual(channel.notices, ['a: ["蓝",true,null,"定稿",false,null]']);
  assert.deepEqual(
    channel.all("dialogClosed").map(({ dialogId }) => dialogId),
    dialogs.slice(4).map(({ dialogId }) => dialogId),
  );
});

const STUCK = `await ctx.ui.confirm("等", ""); await ${FOR_EVER};`;
for (const [where, body] of Object.entries({
  session_start: `pi.on("session_start", async (_, ctx) => { ${STUCK} }); ${tool("stuck")}`,
  tool_call: `pi.on("tool_call", async (_, ctx) => { ${STUCK} }); ${tool("stuck")}`,
  "a tool": tool("stuck", `async (_id, _args, _signal, _update, ctx) => { ${STUCK} }`),
  "a command": command("go", STUCK),
})) {
  test(`an abort closes the dialog of ${where}, and does not wait for it`, async (t) => {
    const project = await setUp(t, [calls("stuck")]);
    const channel = await project.open({ extensions: [extension("a", body)] });
    channel.prompt("/go");
    let event = await channel.next("dialog", "extensionCall");
    if (event.type === "extensionCall") {
      channel.answer(event.callId);
      event = await channel.next("dialog");
    }
    channel.send({ type: "abort" });

    assert.deepEqual(await channel.next("dialogClosed"), {
      type: "dialogClosed",
      dialogId: event.dialogId,
    });
    assert.deepEqual(await channel.finish(), ABORTED);
    assert.equal(channel.said[0], "user: /go");
  });
}

test("a command does not steer, and steering loses no turn of an extension's", async (t) => {
  const project = await setUp(t, [HELD, says("一"), says("二")]);
  const body = `${command("go", "")} pi.on("session_start", () => pi.sendUserMessage("追问", { deliverAs: "steer" }));`;
  const channel = await project.open({ extensions: [extension("a", body)] });
  channel.prompt("你好");
  await channel.next("delta");
  channel.send({ type: "steer", messages: [input("/go"), input("改一下")] });
  // Its answer shows that the server has read the line before it.
  await project.open({ historyFile: join(project.cwd, "other.jsonl") });
  project.double.release("held");

  assert.deepEqual(await channel.finish(), DONE);
  assert.deepEqual(channel.said.slice(2), [
    "user: 改一下",
    "assistant: 一",
    "user: 追问",
    "assistant: 二",
  ]);
});
