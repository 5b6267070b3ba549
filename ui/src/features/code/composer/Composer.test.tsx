import { fireEvent, screen, waitFor, within } from "@testing-library/react";
import { userEvent } from "@testing-library/user-event";
import { expect, test, vi } from "vitest";
import type { ConversationState, Request } from "../../../host";
import { type FakeHost, type Handlers, refuse } from "../../../test-host";
import { idle, node, running, snapshot } from "../conversation/test-data";
import { conversationAt } from "../conversation/visited";
import { press, startCode } from "../test-app";

const composer = () => screen.findByLabelText<HTMLTextAreaElement>("消息");

async function open(state: Partial<ConversationState>, handlers?: Handlers): Promise<FakeHost> {
  const host = startCode({}, handlers);
  await composer();
  host.emit("conversations.watch", snapshot([node("user1")], { ...idle, ...state }));
  return host;
}

function ask(request: Request, handlers?: Handlers): Promise<FakeHost> {
  return open({ ...running, request }, handlers);
}

/** As WebKit reports the key that ends a composition. */
function endComposition(field: HTMLElement, key = "Enter"): void {
  fireEvent.compositionEnd(field);
  fireEvent.keyDown(field, { key, keyCode: 229 });
}

const answers = (host: FakeHost) => host.calls("conversations.answer").map(({ answer }) => answer);

test("Enter sends unless it ends a composition, and a refusal returns the text", async () => {
  const host = await open({}, { "conversations.send": () => refuse("agentServer", "没能启动") });
  const input = await composer();
  await userEvent.type(input, "你好");
  endComposition(input);
  expect(host.calls("conversations.send")).toEqual([]);

  await userEvent.keyboard("{Enter}");
  expect((await screen.findByRole("alert")).textContent).toBe("没能启动");
  expect(input.value).toBe("你好");
});

test("an input method's keys neither pick a file nor close the list", async () => {
  const host = await open({}, { "files.search": () => ["a.js", "素材/小 猫.png"] });
  const input = await composer();
  await userEvent.type(input, "用@");
  await screen.findByRole("listbox");
  endComposition(input);
  endComposition(input, "Escape");
  expect(input.value).toBe("用@");
  await userEvent.keyboard("{ArrowDown}{Enter}");
  expect([input.value, host.calls("conversations.send")]).toEqual(['用@"素材/小 猫.png" ', []]);
});

test("an e-mail address offers no files", async () => {
  const host = await open({});
  await userEvent.type(await composer(), "li@school");
  expect(host.calls("files.search")).toEqual([]);
});

test.each<Request>([
  { id: "r", kind: "select", title: "颜色？", options: ["红"] },
  { id: "r", kind: "input", title: "名字？", initial: "" },
  { id: "r", kind: "editor", title: "文案？", initial: "" },
])("the Enter that ends a composition does not answer $kind", async (request) => {
  const host = await ask(request);
  const field = screen.getByLabelText("回答");
  await userEvent.type(field, "蓝");
  endComposition(field);
  await press("提交");
  expect(answers(host)).toEqual([{ type: "text", text: "蓝" }]);
  expect(screen.queryByText(request.title)).toBeNull();
});

test("an expired question says so, can be retried, and gives its answer back", async () => {
  const host = await ask(
    { id: "r", kind: "input", title: "名字？", initial: "小蛇" },
    { "conversations.answer": () => refuse("conflict", "这个问题已经失效") },
  );
  await press("提交");
  host.emit("conversations.watch", snapshot([node("user1")]));
  await press("重试");
  await screen.findByText("这个问题已经失效");
  await press("取消");
  expect(answers(host)).toEqual(Array(2).fill({ type: "text", text: "小蛇" }));
  expect([(await composer()).value, screen.queryByRole("alert")]).toEqual(["小蛇 ", null]);
});

test("the second half of a double click does not allow what has just appeared", async () => {
  const command = { title: "运行？", subject: "ls", preview: "", reason: null, canRemember: false };
  const host = await ask({ id: "r", kind: "approval", remembers: "command", ...command });
  fireEvent.click(screen.getByRole("button", { name: "允许" }), { detail: 2 });
  await press("拒绝");
  expect(answers(host)).toEqual([{ type: "deny" }]);
});

test("a command cannot be made to read as another", async () => {
  const command = { title: "运行？", subject: "echo \u202e; rm a", preview: "", reason: null };
  await ask({ id: "r", kind: "approval", remembers: "command", canRemember: false, ...command });
  expect(screen.getByLabelText("等待确认").textContent).toContain("echo ⟨U+202E⟩; rm a");
});

test("a confirmation that appears while typing is not accepted by Enter", async () => {
  const host = await open(running);
  await userEvent.type(await composer(), "好");
  const facts = [{ label: "扩展", values: ["index.js"] }];
  const request = { id: "r", title: "安装？", facts, warning: "能读到密钥", accept: "安装" };
  host.emit(
    "conversations.watch",
    snapshot([node("user1")], { ...running, request: { ...request, kind: "confirmation" } }),
  );
  await userEvent.keyboard("{Enter}{Enter}");
  expect(screen.getByLabelText("等待确认").textContent).toBe(
    "安装？能读到密钥扩展index.js拒绝安装",
  );
  expect(answers(host)).toEqual([]);
  await press("安装");
  expect(answers(host)).toEqual([{ type: "allow" }]);
});

test("during a run Enter queues and Ctrl + Enter steers", async () => {
  const host = await open(running);
  await userEvent.type(await composer(), "一{Enter}二{Control>}{Enter}{/Control}");
  expect(host.calls("conversations.send")).toMatchObject([
    { message: { text: "一" }, delivery: "followUp" },
    { message: { text: "二" }, delivery: "steer" },
  ]);
});

test("an unconfirmed prompt is explained, and holds back the next one", async () => {
  const host = await open({ ...running, unconfirmed: true });
  await userEvent.type(await composer(), "还在吗{Enter}");
  screen.getByText(/还没有确认收到/);
  expect([(await composer()).value, host.calls("conversations.send")]).toEqual(["还在吗", []]);
});

test("reconnecting is announced only while it lasts, and the draft stays editable", async () => {
  const host = await open({ reconnecting: true });
  screen.getByText(/正在重新连接本地智能体/);
  await userEvent.type(await composer(), "还在吗");
  host.emit("conversations.watch", snapshot([node("user1")]));
  expect([(await composer()).value, screen.queryByText(/正在重新连接/)]).toEqual(["还在吗", null]);
});

test("a runtime that could not be prepared leaves the draft editable and offers 恢复", async () => {
  const prepare = vi.fn(() => Promise.resolve(null));
  prepare.mockImplementationOnce(() => refuse("agentServer", "没能启动"));
  await open({}, { "conversations.prepare": prepare });
  await screen.findByText(/没能启动/);
  prepare.mockImplementationOnce(() => refuse("agentServer", "没能启动"));
  await userEvent.type(await composer(), "你好");
  await press("恢复");
  await waitFor(() => expect(screen.queryByText(/没能启动/)).toBeNull());
  expect((await composer()).value).toBe("你好");
});

test("unsent images are forgotten at sign-out", async () => {
  vi.spyOn(URL, "createObjectURL").mockReturnValue("blob:picture");
  const host = await open({});
  const file = new File([""], "小猫.png", { type: "image/png" });
  await userEvent.upload(screen.getByLabelText("选择图片"), file);
  const waiting = () => conversationAt({ projectId: "p", conversationId: "c" }).store.getState();
  expect(waiting().pictures).toMatchObject([{ name: "小猫.png" }]);
  host.emit("account.session", { state: "signedOut", notice: null });
  expect(waiting().pictures).toEqual([]);
});

test("a paste that carries nothing asks the host for an image, and text does not", async () => {
  vi.spyOn(URL, "createObjectURL").mockReturnValue("blob:picture");
  const host = await open({}, { "app.clipboardImage": () => new ArrayBuffer(8) });
  for (const text of ["文字", ""]) {
    fireEvent.paste(await composer(), { clipboardData: { files: [], getData: () => text } });
  }
  const list = await screen.findByRole("list", { name: "待发送的图片" });
  expect(within(list).getAllByRole("listitem")).toHaveLength(1);
  expect([host.calls("app.clipboardImage"), host.calls("attachments.upload")]).toEqual([
    [null],
    [],
  ]);
});
