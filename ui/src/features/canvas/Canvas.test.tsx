import { fireEvent, screen, waitFor } from "@testing-library/react";
import { userEvent } from "@testing-library/user-event";
import { expect, test, vi } from "vitest";
import { arrivesAt, press, start } from "../../app/test-app";
import type { DesignEditResult } from "../../host";
import { deferred, type FakeHost, type Handlers, refuse, signedIn } from "../../test-host";
import { stubLayout } from "../../test-layout";
import { lost } from "./state/test-studio";
import { formAt, quote, runOf, task, workspaceWith } from "./test-data";

const poster = workspaceWith();
const flag = workspaceWith({ id: "f", name: "队旗" });

function startCanvas(handlers: Handlers): FakeHost {
  stubLayout();
  return start("#/canvas", signedIn("小明"), {
    "app.info": () => ({
      version: "2.0.0",
      dialogs: false,
      system: "Linux",
      packaged: true,
    }),
    "canvas.list": () => [poster, flag],
    "canvas.draft": () => "",
    "canvas.setDraft": () => null,
    "canvas.quote": () => quote,
    ...handlers,
  });
}

async function shows(host: FakeHost, workspace = poster): Promise<void> {
  await waitFor(() =>
    expect(host.listening("canvas.watch")).toEqual([{ workspaceId: workspace.id }]),
  );
  host.emit("canvas.watch", { type: "workspace", workspace });
}

test("an unknown confirmation is still there after visiting another workspace", async () => {
  const host = startCanvas({ "canvas.confirm": lost });
  await shows(host);
  await press("获取报价");
  await press("确认生成");
  await press("队旗", "link");
  await shows(host, flag);
  await screen.findByRole("button", { name: "获取报价" });
  await press("海报", "link");
  await screen.findByText(/还不知道这次生成有没有开始/);
  expect(screen.queryByRole("button", { name: /报价/ })).toBeNull();
  await shows(host, { ...poster, tasks: [task] });
  await screen.findByRole("button", { name: "获取报价" });
  expect(host.calls("canvas.confirm")).toHaveLength(1);
});

test("the second half of a double click confirms nothing", async () => {
  const host = startCanvas({});
  await shows(host);
  await press("获取报价");
  fireEvent.click(await screen.findByRole("button", { name: "确认生成" }), { detail: 2 });
  expect(host.calls("canvas.confirm")).toEqual([]);
});

test("a double click removes one item of a list, and keeps the keyboard's place", async () => {
  const host = startCanvas({ "canvas.edit": () => deferred<DesignEditResult>().promise });
  await shows(host, { ...poster, form: formAt(2, { palette: ["红", "黄"] }) });
  await press("去掉 红");
  const next = screen.getByRole("button", { name: "去掉 黄" });
  fireEvent.mouseDown(next, { detail: 2 });
  fireEvent.click(next, { detail: 2 });
  expect(next.isConnected).toBe(true);
  expect(document.activeElement).toBe(screen.getByRole("textbox", { name: "配色" }));
});

test("a double click on one control counts twice", async () => {
  const host = startCanvas({ "canvas.edit": () => deferred<DesignEditResult>().promise });
  await shows(host, { ...poster, form: formAt(2, { medium: "video", duration: 5 }) });
  await userEvent.dblClick(screen.getByRole("button", { name: "长一秒" }));
  expect(screen.queryByText("7 秒")).not.toBeNull();
});

test("a refusal for want of a model is gone once there is one", async () => {
  const host = startCanvas({ "canvas.say": () => refuse("unavailable", "还没有模型。") });
  await shows(host);
  await userEvent.type(screen.getByLabelText("消息"), "猫{Enter}");
  await screen.findByText("还没有模型。");
  for (const state of ["missing", "ready"] as const) {
    host.emit("services.offer", {
      models: [],
      abilities: [{ ability: "chat", state, advice: null }],
    });
  }
  expect(screen.queryByText("还没有模型。")).toBeNull();
});

test("a task that is held up says why, and can still be cancelled", async () => {
  const host = startCanvas({});
  const problem = { code: "unavailable", message: "密钥不见了。" } as const;
  await shows(host, { ...poster, tasks: [{ ...task, problem }] });
  await screen.findByText(problem.message);
  expect(screen.queryByRole("button", { name: /重新报价/ })).toBeNull();
  await press("取消生成");
  expect(host.calls("canvas.cancelTask")).toEqual([{ workspaceId: "w", taskId: "q" }]);
});

test("an expired quote can only be renewed", async () => {
  const host = startCanvas({ "canvas.quote": () => ({ ...quote, validSeconds: 0 }) });
  await shows(host);
  await press("获取报价");
  await screen.findByRole("button", { name: "重新报价" });
  expect(screen.queryByRole("button", { name: "确认生成" })).toBeNull();
});

test("being offline is said until the workspace comes again", async () => {
  const host = startCanvas({});
  await shows(host);
  host.emit("canvas.watch", { type: "offline", error: await lost().catch((error) => error) });
  expect(screen.queryByText(/正在自动重连/)).not.toBeNull();
  await shows(host);
  expect(screen.queryByText(/正在自动重连/)).toBeNull();
});

test("a workspace that is deleted elsewhere gives way to the next", async () => {
  const host = startCanvas({
    "canvas.list": vi.fn().mockReturnValueOnce([poster, flag]).mockReturnValue([flag]),
  });
  await shows(host);
  host.end("canvas.watch", await refuse("notFound", "找不到。").catch((error) => error));
  await arrivesAt("#/canvas/workspaces/f");
  expect(screen.queryByRole("link", { name: "海报" })).toBeNull();
});

test("starting again after a lost answer makes one workspace, and sends the sentence once", async () => {
  const made: (typeof poster)[] = [];
  const host = startCanvas({
    "canvas.list": () => [...made],
    "canvas.name": ({ workspaceId, name }) => {
      if (host.calls("canvas.name").length === 1) return lost();
      const workspace = workspaceWith({ id: workspaceId, name });
      made.push(workspace);
      return workspace;
    },
    "canvas.say": ({ operationId, text }) => runOf(operationId, text),
  });
  await userEvent.type(await screen.findByLabelText("消息"), "画只猫{Enter}");
  await screen.findByText("连不上服务器。");
  await press("发送");
  await screen.findByRole("heading", { name: "画只猫" });
  const [first, again] = host.calls("canvas.name");
  expect(again).toEqual(first);
  expect(host.calls("canvas.say")).toMatchObject([
    { workspaceId: first?.workspaceId, text: "画只猫" },
  ]);
});
