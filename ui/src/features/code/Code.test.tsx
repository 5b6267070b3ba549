import { screen, waitFor, within } from "@testing-library/react";
import { userEvent } from "@testing-library/user-event";
import { expect, test } from "vitest";
import { agent, composer, model, press, project, startCode, summary } from "./test-app";

test("the first agent is saved at once and gets a conversation", async () => {
  const host = startCode({ agents: [], conversations: [] });
  await press("新建智能体");
  await userEvent.clear(await screen.findByLabelText("职责说明"));
  await press("创建智能体");
  expect(host.calls("projects.saveAgents")).toEqual([]);

  await userEvent.keyboard("写网页");
  await press("创建智能体");
  await waitFor(() => expect(location.hash).toContain("/conversations/"));
  const [saved] = host.calls("projects.saveAgents").flatMap(({ save }) => save);
  expect(saved).toMatchObject({ name: "编程小助手", role: "写网页", model });
  expect(host.calls("conversations.create")).toMatchObject([{ agentId: saved?.id }]);
});

test("a first folder that is listed before the command answers opens at its conversation", async () => {
  const listed = { id: "p", name: "作业", path: "/作业", missing: false };
  let answer = () => {};
  const opening = new Promise<typeof listed>((resolve) => {
    answer = () => resolve(listed);
  });
  const host = startCode({}, { "projects.open": () => opening });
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
  const host = startCode();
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
  const host = startCode();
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
  const host = startCode({ conversations: [] });
  await press("项目设置", "link");
  await press(/仅规划/, "radio");
  host.emit("projects.list", [{ id: "q", name: "别的", path: "/别的", missing: false }]);
  expect(location.hash).toBe("#/projects/q");
});

test("a model that is gone means 待配置, not another model", async () => {
  const host = startCode({
    conversations: [{ ...summary, model: { ...model, accountId: "gone" } }],
  });
  await userEvent.type(await composer(), "你好{Enter}");
  screen.getByRole("button", { name: /^模型：\s*待配置/ });
  expect([(await composer()).value, host.calls("conversations.send")]).toEqual(["你好", []]);
});

test("a new agent starts with the default skills", async () => {
  const skills = [true, false].map((byDefault) => ({
    id: `${byDefault}`,
    name: "技能",
    description: "",
    byDefault,
  }));
  const host = startCode({ agents: [], conversations: [] }, { "skills.list": () => skills });
  await press("新建智能体");
  await screen.findByLabelText("名称");
  await press("创建智能体");
  expect(host.calls("projects.saveAgents")).toMatchObject([{ save: [{ skillIds: ["true"] }] }]);
});

test("an outside edit to the agent being edited is neither lost nor loses the draft", async () => {
  const host = startCode();
  await press("项目设置", "link");
  await press("编辑 小码");
  await userEvent.type(await screen.findByLabelText("名称"), "哥");
  host.emit("projects.watch", { ...project, agents: [{ ...agent, role: "画画" }] });
  await press("确定");
  const outside = { ...agent, role: "画画", skillIds: ["别处的"] };
  host.emit("projects.watch", { ...project, agents: [outside] });
  await press("保存项目配置");
  expect(host.calls("projects.saveAgents")).toMatchObject([
    { save: [{ ...outside, name: "小码哥" }] },
  ]);
});
