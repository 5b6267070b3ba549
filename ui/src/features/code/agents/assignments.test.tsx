import { screen, waitFor } from "@testing-library/react";
import { userEvent } from "@testing-library/user-event";
import { expect, test } from "vitest";
import type { Project } from "../../../host";
import type { FakeHost } from "../../../test-host";
import { mapServer } from "../../mcp/test-data";
import { press, startCode } from "../test-app";
import type { Assignments } from "./assignments";

function start(project: Partial<Project> = {}): FakeHost {
  let saved: Assignments = {};
  return startCode(
    project,
    {
      "mcp.assignments": () => saved,
      "mcp.assign"({ agentId, serverIds }) {
        saved = { ...saved, [agentId]: serverIds };
        return null;
      },
      "projects.revokeTool": () => null,
    },
    { "mcp.servers": [mapServer] },
  );
}

async function toggleServer(submit: string): Promise<void> {
  await userEvent.click(await screen.findByText("高级设置"));
  await press("地图", "checkbox");
  await press(submit);
  await waitFor(() => expect(screen.queryByRole("dialog")).toBeNull());
}

test("an agent's servers are a draft until saved, and do not touch the project's file", async () => {
  const host = start();
  await press("项目设置", "link");
  await press("编辑 小码");
  await toggleServer("确定");
  screen.getByText("有修改还没有保存");
  expect(host.calls("mcp.assign")).toEqual([]);

  await press("保存项目配置");
  await waitFor(() => expect(screen.queryByText("有修改还没有保存")).toBeNull());
  expect([host.calls("mcp.assign"), host.calls("projects.saveAgents")]).toEqual([
    [{ projectId: "p", agentId: "a", serverIds: ["s"] }],
    [],
  ]);
});

test("the first agent gets its servers at once, and managing them loses nothing typed", async () => {
  const host = start({ agents: [], conversations: [] });
  await press("新建智能体");
  await userEvent.clear(await screen.findByLabelText("名称"));
  await userEvent.keyboard("小码");
  await press("添加或管理");
  await press("返回智能体");
  await toggleServer("创建智能体");
  const [agent] = host.calls("projects.saveAgents").flatMap(({ save }) => save);
  expect([agent?.name, host.calls("mcp.assign")]).toEqual([
    "小码",
    [{ projectId: "p", agentId: agent?.id, serverIds: ["s"] }],
  ]);
});

test("a tool that is always allowed is revoked without a save", async () => {
  const host = start({ allowedTools: ["地图 · route"] });
  await press("项目设置", "link");
  await press("撤销 地图 · route");
  expect(host.calls("projects.revokeTool")).toEqual([{ projectId: "p", tool: "地图 · route" }]);
});
