import { act, screen, waitFor, within } from "@testing-library/react";
import { expect, test } from "vitest";
import { navigate } from "wouter/use-hash-location";
import type { TimelineNode } from "../../../host";
import type { FakeHost } from "../../../test-host";
import { batch, node, put, running, snapshot, toolView } from "../conversation/test-data";
import { paths } from "../navigation/paths";
import { press, startCode } from "../test-app";

/** 500 nodes: the questions 问0 to 问249, each with its answer. */
const HISTORY = Array.from({ length: 250 }, (_, n) => [
  node(`user${n}`, { text: `问${n}` }),
  node(`text${n}`),
]).flat();

function pageBefore(end: number, size: number): { nodes: TimelineNode[]; earlier: number | null } {
  const start = Math.max(0, end - size);
  return { nodes: HISTORY.slice(start, end), earlier: start || null };
}

async function openEmpty(): Promise<FakeHost> {
  const host = startCode({}, { "conversations.earlier": ({ before }) => pageBefore(before, 100) });
  await screen.findByLabelText("消息");
  return host;
}

async function open(): Promise<FakeHost> {
  const host = await openEmpty();
  host.emit("conversations.watch", { ...snapshot(), ...pageBefore(HISTORY.length, 120) });
  return host;
}

function expectShown(first: string, last: string): Promise<void> {
  return waitFor(() => {
    const questions = screen.getAllByText(/^问\d+$/).map(({ textContent }) => textContent);
    expect([questions[0], questions.at(-1)]).toEqual([first, last]);
  });
}

test("the window holds the last 120 nodes as they grow, and takes 100 more", async () => {
  const host = await open();
  await expectShown("问190", "问249");
  host.emit("conversations.watch", batch(1, put("user250", { text: "问250" }), put("text250")));
  await expectShown("问191", "问250");
  act(() => screen.getByText("加载更早的内容").click());
  await expectShown("问141", "问250");
}, 30_000);

test("a search hit far back is loaded and marked, without drawing all that follows it", async () => {
  await open();
  act(() => navigate(paths.turn("p", "c", "user30")));
  await waitFor(() => expect(location.search).toBe(""), { timeout: 30_000 });
  await expectShown("问20", "问80");
  expect(screen.getByText("问30").closest("[aria-current]")).not.toBeNull();
}, 30_000);

test("a turn of very many steps has a window of its own", async () => {
  const host = await openEmpty();
  const steps = Array.from({ length: 130 }, (_, n) => node(`thinking${n}`, { text: "想" }));
  host.emit("conversations.watch", snapshot([node("user1"), ...steps], running));
  expect(screen.getAllByText("想")).toHaveLength(120);
  await press("显示更早的 10 个步骤");
  expect(screen.getAllByText("想")).toHaveLength(130);
}, 30_000);

test("a preview follows the last line with words, and only grey text shimmers, while it runs", async () => {
  const host = await openEmpty();
  const live = { status: "active" } as const;
  const nodes = [
    node("user1"),
    node("text1", { ...live, text: "先看看\n**再动手**\n" }),
    node("thinking1", { ...live, text: "第一\n第二\n\n" }),
  ];
  const shimmers = (text: string) => screen.getByText(text).classList.contains("shimmer");
  host.emit("conversations.watch", snapshot(nodes, running));
  expect([shimmers("再动手"), shimmers("第二")]).toEqual([false, true]);
  host.emit(
    "conversations.watch",
    batch(1, { op: "finish", id: "thinking1", status: "done", at: 2 }),
  );
  expect(shimmers("第二")).toBe(false);
}, 30_000);

test("the process is open while it runs, asks leave, and folds when done", async () => {
  const host = await openEmpty();
  const request = {
    id: "r",
    kind: "approval",
    title: "运行？",
    subject: "ls",
    preview: "",
    reason: null,
    canRemember: false,
    remembers: "command",
  } as const;
  const nodes = [node("user1", { text: "**原样**", at: 1000 }), node("tool1")];
  host.emit("conversations.watch", snapshot(nodes, { ...running, request }));
  screen.getByText("**原样**");
  screen.getByRole("button", { name: /写入文件/ });
  await press("允许");
  expect(host.calls("conversations.answer")).toMatchObject([
    { requestId: "r", answer: { type: "allow" } },
  ]);

  const done = { op: "state", state: snapshot().state } as const;
  host.emit("conversations.watch", batch(1, put("text1", { text: "好了", at: 4000 }), done));
  screen.getByRole("button", { name: "已处理 · 用时 3 秒" });
  expect(screen.queryByRole("button", { name: /写入文件/ })).toBeNull();
});

test("a queued message that is starting does not reopen the turn before it", async () => {
  const host = await openEmpty();
  const nodes = [node("user1"), node("text1", { text: "好了" })];
  host.emit("conversations.watch", snapshot(nodes, { ...running, run: "starting" }));
  expect(screen.getByRole("log").textContent).toBe("已处理 好了");
});

test.each([
  [[], "重试", "你好"],
  [[node("tool1")], "继续", "继续"],
])("an error after %j offers %s", async (work, label, text) => {
  const host = await openEmpty();
  const error = node("error1", { code: "modelKey", text: "密钥不对" });
  host.emit("conversations.watch", snapshot([node("user1", { text: "你好" }), ...work, error]));
  screen.getByRole("button", { name: "打开模型账号" });
  await press(label);
  expect(host.calls("conversations.send")).toMatchObject([{ message: { text } }]);
});

test("a run that is being stopped says so", async () => {
  const host = await openEmpty();
  host.emit("conversations.watch", snapshot([node("user1")], { ...running, run: "stopping" }));
  expect(screen.getByRole("log").textContent).toContain("正在中止");
});

test.each([
  [node("text1", { text: "计划：\n- **先**画棋盘" }), "先画棋盘"],
  [node("compaction1", { text: "摘要\na.js" }), "整理上下文较早的内容已整理成摘要"],
])("the line for %j is %s", async (step, line) => {
  const host = await openEmpty();
  host.emit("conversations.watch", snapshot([node("user1"), step, node("tool1")], running));
  expect(within(screen.getByRole("log")).getAllByRole("listitem")[0]?.textContent).toBe(line);
});

test("a tool's line says whether it is running or waiting, until it is done", async () => {
  const host = await openEmpty();
  const says = (step: TimelineNode) => {
    host.emit("conversations.watch", snapshot([node("user1"), step], running));
    return screen.getByRole("button", { name: /写入文件/ }).textContent.match(/进行中|等待确认/g);
  };
  const active = (phase: "running" | "waiting") =>
    node("tool1", { status: "active", tool: toolView({ phase }) });
  expect([active("running"), active("waiting"), node("tool1")].map(says)).toEqual([
    ["进行中"],
    ["等待确认"],
    null,
  ]);
});

test("the title bar holds the conversation's name, and a way to stop it while it runs", async () => {
  const host = await openEmpty();
  const bar = within(screen.getByRole("heading", { level: 1 }).closest("header") as HTMLElement);
  const buttons = () => bar.queryAllByRole("button").map(({ textContent }) => textContent);
  expect(buttons()).toEqual([]);
  host.emit("conversations.watch", snapshot([node("user1")], running));
  expect(buttons()).toEqual(["中止运行"]);
});

const refused = toolView({ phase: "refused" });
const cut = node("tool1", { status: "stopped" });

test.each([
  ["已中止", "未完成", [cut, node("notice1", { status: "stopped" })]],
  ["未完成", "未完成", [cut, node("error1")]],
  ["未完成", "未成功", [node("tool1", { status: "failed" }), node("error1")]],
  ["已处理", "已拒绝", [node("tool1", { status: "stopped", tool: refused })]],
])("a turn is headed %s over a step that is %s", async (heading, note, nodes) => {
  const host = await openEmpty();
  host.emit("conversations.watch", snapshot([node("user1"), ...nodes]));
  await press(`${heading} · 1 个步骤`);
  expect(within(screen.getByRole("log")).getByRole("listitem").textContent).toContain(note);
});
