import { QueryClientProvider } from "@tanstack/react-query";
import { fireEvent, render, screen, waitFor, within } from "@testing-library/react";
import { userEvent } from "@testing-library/user-event";
import { expect, test, vi } from "vitest";
import { Router } from "wouter";
import { useHashLocation } from "wouter/use-hash-location";
import { type Agent, createQueryClient, type ModelAccount, type Project } from "../../host";
import { type FakeHost, fakeHost, type Handlers, refuse } from "../../test-host";
import { SessionProvider } from "../account";
import Code from ".";
import { batch, node, put, running, snapshot } from "./conversation/test-data";

const model = { accountId: "m", modelId: "chat", thinkingLevel: "off" } as const;
const account: ModelAccount = {
  id: "m",
  name: "学校",
  provider: "custom",
  baseUrl: "",
  key: "none",
  models: [
    {
      settings: { id: "chat", vision: null, contextWindow: null },
      vision: false,
      contextWindow: 8000,
      thinkingLevels: ["off"],
      defaultThinkingLevel: "off",
    },
  ],
};
const agent: Agent = {
  id: "a",
  name: "小码",
  role: "写网页",
  avatar: "cat",
  instructions: "",
  model,
};
const summary = {
  id: "c",
  agentId: "a",
  title: "贪吃蛇",
  updatedAt: 1,
  model,
  activity: "idle",
} as const;

function start(changes: Partial<Project> = {}, handlers: Handlers = {}): FakeHost {
  const listed = { id: "p", name: "作业", path: "/作业" };
  const project: Project = {
    ...listed,
    permission: "edit",
    agents: [agent],
    conversations: [summary],
    problems: [],
    ...changes,
  };
  history.replaceState(null, "", "#/");
  vi.stubGlobal(
    "ResizeObserver",
    class {
      observe() {}
      unobserve() {}
      disconnect() {}
    },
  );
  const host = fakeHost(
    {
      "conversations.draft": () => "",
      "conversations.saveDraft": () => null,
      "conversations.send": () => null,
      "conversations.answer": () => null,
      "conversations.create": ({ conversationId }) => ({ ...summary, id: conversationId }),
      "projects.saveAgents": () => null,
      "account.logout": () => null,
      ...handlers,
    },
    {
      "account.session": {
        state: "signedIn",
        user: { id: "u", username: "小明", admin: false, modules: ["code"] },
      },
      "models.accounts": [account],
      "projects.list": [{ ...listed, missing: false }],
      "projects.watch": project,
      "conversations.watch": snapshot(),
    },
  );
  render(
    <QueryClientProvider client={createQueryClient()}>
      <SessionProvider>
        <Router hook={useHashLocation}>
          <Code />
        </Router>
      </SessionProvider>
    </QueryClientProvider>,
  );
  return host;
}

const composer = () => screen.findByLabelText<HTMLTextAreaElement>("消息");
const press = async (name: string | RegExp, role = "button") =>
  userEvent.click(await screen.findByRole(role, { name }));

test("the first agent is saved at once and gets a conversation", async () => {
  const host = start({ agents: [], conversations: [] });
  await press("新建智能体");
  await userEvent.type(await screen.findByLabelText("名称"), "小码");
  await press("创建智能体");
  expect(host.calls("projects.saveAgents")).toEqual([]);

  await userEvent.keyboard("写网页");
  await press("创建智能体");
  await waitFor(() => expect(location.hash).toContain("/conversations/"));
  const [saved] = host.calls("projects.saveAgents").flatMap(({ save }) => save);
  expect(saved).toMatchObject({ name: "小码", role: "写网页", model });
  expect(host.calls("conversations.create")).toMatchObject([{ agentId: saved?.id }]);
});

test("a first folder that is listed before the command answers opens at its conversation", async () => {
  const listed = { id: "p", name: "作业", path: "/作业", missing: false };
  let answer = () => {};
  const opening = new Promise<typeof listed>((resolve) => {
    answer = () => resolve(listed);
  });
  const host = start({}, { "projects.open": () => opening });
  await composer();
  host.emit("projects.list", []);
  await press("打开文件夹");
  await userEvent.type(await screen.findByLabelText("文件夹路径"), "/作业");
  await press("打开");
  host.emit("projects.list", [listed]);
  await composer();
  const visited = history.length;
  answer();
  await waitFor(() => expect(screen.queryByRole("dialog")).toBeNull());
  expect([location.hash, history.length]).toEqual(["#/projects/p/conversations/c", visited]);
});

test("settings stay a draft until saved, and leaving asks first", async () => {
  const host = start();
  await press("项目设置", "link");
  await press("编辑 小码");
  await userEvent.type(await screen.findByLabelText("名称"), "哥");
  await press("确定");
  await press("贪吃蛇", "link");
  const warning = within(await screen.findByRole("alertdialog"));
  await userEvent.click(warning.getByRole("button", { name: "取消" }));
  expect([location.hash, host.calls("projects.saveAgents")]).toEqual(["#/projects/p/settings", []]);

  await press("保存项目配置");
  expect(host.calls("projects.saveAgents")).toEqual([
    { projectId: "p", save: [{ ...agent, name: "小码哥" }], remove: [] },
  ]);
  await press("贪吃蛇", "link");
  expect(location.hash).toBe("#/projects/p/conversations/c");
});

test("退出登录 waits for the answer about unsaved settings", async () => {
  const host = start();
  await press("项目设置", "link");
  await press(/仅规划/, "radio");
  for (const [answer, logouts] of [
    ["取消", 0],
    ["放弃修改并离开", 1],
  ] as const) {
    await press("账号：小明");
    await press(/退出登录/, "menuitem");
    await press(answer);
    await waitFor(() => expect(screen.queryByRole("alertdialog")).toBeNull());
    expect(host.calls("account.logout")).toHaveLength(logouts);
  }
});

test("a project that leaves the list does not wait for its unsaved settings", async () => {
  const host = start({ conversations: [] });
  await press("项目设置", "link");
  await press(/仅规划/, "radio");
  host.emit("projects.list", [{ id: "q", name: "别的", path: "/别的", missing: false }]);
  expect(location.hash).toBe("#/projects/q");
});

test("a model that is gone means 待配置, not another model", async () => {
  const host = start({ conversations: [{ ...summary, model: { ...model, accountId: "gone" } }] });
  await userEvent.type(await composer(), "你好{Enter}");
  screen.getByRole("button", { name: /^模型：\s*待配置/ });
  expect([(await composer()).value, host.calls("conversations.send")]).toEqual(["你好", []]);
});

test("Enter sends unless it ends a composition, and a refusal returns the text", async () => {
  const host = start({}, { "conversations.send": () => refuse("agentServer", "没能启动") });
  const input = await composer();
  await userEvent.type(input, "你好");
  fireEvent.compositionEnd(input);
  fireEvent.keyDown(input, { key: "Enter", keyCode: 229 });
  expect(host.calls("conversations.send")).toEqual([]);

  await userEvent.keyboard("{Enter}");
  expect((await screen.findByRole("alert")).textContent).toBe("没能启动");
  expect(input.value).toBe("你好");
});

test("the process is open while it runs, asks leave, and folds when done", async () => {
  const host = start();
  await composer();
  const request = {
    id: "r",
    kind: "approval",
    title: "运行？",
    subject: "ls",
    preview: "",
    reason: null,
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
  const host = start();
  await composer();
  const nodes = [node("user1"), node("text1", { text: "好了" })];
  host.emit("conversations.watch", snapshot(nodes, { ...running, run: "starting" }));
  expect(screen.getByRole("log").textContent).toBe("已处理 好了");
});

test.each([
  [[], "重试", "你好"],
  [[node("tool1")], "继续", "继续"],
])("an error after %j offers %s", async (work, label, text) => {
  const host = start();
  await composer();
  const error = node("error1", { code: "modelKey", text: "密钥不对" });
  host.emit("conversations.watch", snapshot([node("user1", { text: "你好" }), ...work, error]));
  screen.getByRole("button", { name: "打开模型账号" });
  await press(label);
  expect(host.calls("conversations.send")).toMatchObject([{ message: { text } }]);
});

const refused = {
  name: "bash",
  label: "运行命令",
  subject: "ls",
  input: "",
  phase: "refused",
} as const;
const cut = node("tool1", { status: "stopped" });

test.each([
  ["已中止", "未完成", [cut, node("notice1", { status: "stopped" })]],
  ["未完成", "未完成", [cut, node("error1")]],
  ["未完成", "未成功", [node("tool1", { status: "failed" }), node("error1")]],
  ["已处理", "已拒绝", [node("tool1", { status: "stopped", tool: refused })]],
])("a turn is headed %s over a step that is %s", async (heading, note, nodes) => {
  const host = start();
  await composer();
  host.emit("conversations.watch", snapshot([node("user1"), ...nodes]));
  await press(`${heading} · 1 个步骤`);
  expect(within(screen.getByRole("log")).getByRole("listitem").textContent).toContain(note);
});
