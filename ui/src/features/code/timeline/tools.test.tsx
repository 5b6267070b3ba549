import { screen, within } from "@testing-library/react";
import { expect, test } from "vitest";
import type { NodeStatus, Subtask, ToolView } from "../../../host";
import type { FakeHost } from "../../../test-host";
import { node, running, snapshot, toolView } from "../conversation/test-data";
import { composer, press, startCode } from "../test-app";

async function show(tool: Partial<ToolView>): Promise<FakeHost> {
  const host = startCode({}, { "app.openUrl": () => null });
  await composer();
  const step = node("tool1", { tool: toolView(tool) });
  host.emit("conversations.watch", snapshot([node("user1"), step], running));
  return host;
}

function task(rest: Partial<Subtask>): Subtask {
  const blank = { writePaths: [], steps: [], result: "" };
  return { title: "配色", task: "挑颜色", access: "read", status: "done", ...blank, ...rest };
}

const delegate = (...tasks: Subtask[]) =>
  show({ name: "subagent", label: "子任务", subtasks: { mode: "parallel", tasks } });
const writing = { label: "写入文件", subject: "a.css", status: "active" } as const;

test.each<[Partial<Subtask>, string, boolean]>([
  [{ status: "queued" }, "配色排队中", false],
  [{ status: "running" }, "配色思考中", true],
  [{ status: "running", steps: [writing] }, "配色写入文件 a.css", true],
  [{ result: "## 用**蓝色**\n因为…" }, "配色用蓝色：因为…", false],
  [{ result: "## 结论：\n\n- 用蓝色\n- 别用红色" }, "配色结论：用蓝色", false],
  [{ result: "## 用蓝色\n" }, "配色用蓝色", false],
  [{ status: "failed", result: "意外退出了" }, "配色意外退出了未成功", false],
  [{ status: "skipped", title: "" }, "挑颜色已跳过", false],
])("a task with %j reads %s", async (change, line, shimmers) => {
  await delegate(task(change));
  const list = screen.getByRole("list", { name: "子任务" });
  expect([list.textContent, list.querySelector(".shimmer") !== null]).toEqual([line, shimmers]);
});

test("a call counts its tasks, and each opens to its boundary, steps and result", async () => {
  const steps = [{ ...writing, status: "done" } as const];
  await delegate(
    task({ access: "bounded", writePaths: ["css", "a.css"], steps, result: "好了" }),
    task({ title: "文案", status: "failed" }),
  );
  screen.getByText("并行 · 完成 1/2 · 1 个未成功");
  await press(/^配色/);
  expect(screen.getAllByRole("definition").map(({ textContent }) => textContent)).toEqual([
    "挑颜色",
    "只能修改 css、a.css，不能运行命令",
    "写入文件a.css",
    "好了",
  ]);
});

test("a search's sources open through the host, and only those on the web", async () => {
  const sources = [
    { title: "月球", url: "https://www.moon.test/a" },
    { title: "陷阱", url: "javascript:alert(1)" },
  ];
  const host = await show({ name: "web_search", label: "联网搜索", subject: "月球", sources });
  await press(/2 个来源/);
  const list = within(screen.getByRole("list", { name: "来源" }));
  list.getByText("moon.test");
  expect(list.getAllByRole("link")).toHaveLength(1);
  await press("月球", "link");
  expect(host.calls("app.openUrl")).toEqual([{ url: "https://www.moon.test/a" }]);
});

const record = { name: "memory_record", label: "记入记忆", subject: "用蓝色" };

test.each<[NodeStatus, ToolView["phase"], string]>([
  ["done", "finished", "已记入记忆 用蓝色"],
  ["active", "waiting", ""],
  ["failed", "finished", ""],
  ["stopped", "refused", ""],
])("a record that is %s and %s is announced as %j", async (status, phase, said) => {
  const host = startCode();
  await composer();
  const step = node("tool1", { status, tool: toolView({ ...record, phase }) });
  host.emit("conversations.watch", snapshot([node("user1"), step], running));
  expect(screen.getByRole("list", { name: "这一轮记下的" }).textContent).toBe(said);
});
