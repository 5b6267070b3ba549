import { useQuery } from "@tanstack/react-query";
import { fireEvent, render, screen, waitFor } from "@testing-library/react";
import { userEvent } from "@testing-library/user-event";
import { expect, test, vi } from "vitest";
import { AccountArea, ModuleHome } from "../features/shell";
import { call, type Module, type Session } from "../host";
import { type FakeHost, fakeHost, type Handlers, refuse } from "../test-host";
import { App } from "./App";

vi.mock("../features/code", () => ({
  default: function Code() {
    const folder = useQuery({
      queryKey: ["folder"],
      queryFn: () => call("projects.defaultFolder", null),
      staleTime: Number.POSITIVE_INFINITY,
    });
    return (
      <>
        <ModuleHome module="code" />
        <p>{folder.data}</p>
        <AccountArea />
      </>
    );
  },
}));

const signedOut: Session = { state: "signedOut" };

function signedIn(username: string, modules: Module[] = ["code", "canvas"]): Session {
  return { state: "signedIn", user: { id: username, username, admin: false, modules } };
}

function start(hash: string, session: Session | undefined, handlers: Handlers = {}): FakeHost {
  history.replaceState(null, "", hash);
  const host = fakeHost(
    {
      "app.info": () => ({ version: "2.0.0", modules: ["code"], dialogs: false }),
      "app.setPresence": () => null,
      "account.server": () => ({ needsFirstAccount: false }),
      "projects.defaultFolder": () => "项目",
      ...handlers,
    },
    { "account.session": session },
  );
  render(<App />);
  return host;
}

const arrivesAt = (hash: string) => waitFor(() => expect(location.hash).toBe(hash));
const codeCard = () => screen.findByRole("link", { name: "Makelore Code｜AI 编程" });

async function fill(values: Record<string, string>): Promise<void> {
  for (const [label, text] of Object.entries(values)) {
    await userEvent.type(await screen.findByLabelText(label), text);
  }
}

test("the launcher shows four modules before any session, and opens only those included", async () => {
  start("#/", undefined);
  const code = await codeCard();
  expect(screen.getAllByRole("heading").map((heading) => heading.textContent)).toEqual([
    "一念成光，万物可创。",
    "Makelore Code｜AI 编程",
    "Makelore Canvas｜AI 绘画",
    "Makelore Robot｜AI 机器",
    "Makelore Learning｜AI 学习",
  ]);
  expect(screen.getAllByRole("link")).toEqual([code]);
  expect(screen.getAllByText("此版本未包含")).toHaveLength(3);
});

test.each([
  ["#/code/projects/1", signedOut, "#/login"],
  ["#/code", signedIn("小明", ["canvas"]), "#/"],
  ["#/canvas", signedIn("小明"), "#/"],
  ["#/login", signedIn("小明"), "#/"],
])("%s with %j leads to %s", async (hash, session, expected) => {
  start(hash, session);
  await arrivesAt(expected);
});

test("a module that is switched off says so and does not open", async () => {
  start("#/", signedIn("小明", []));
  await screen.findByText("管理员已关闭此模块");
  expect(screen.queryAllByRole("link")).toEqual([]);
});

test("a workspace's address survives the wait for the session", async () => {
  const host = start("#/code/projects/1", undefined);
  await waitFor(() => expect(host.calls("app.info")).toEqual([null]));
  host.emit("account.session", signedIn("小明"));
  await screen.findByText("项目");
  expect(location.hash).toBe("#/code/projects/1");
});

test("the first account needs its password twice, and then returns to the launcher", async () => {
  const host = start("#/", signedOut, {
    "account.server": () => ({ needsFirstAccount: true }),
    "account.createFirst": () => null,
  });
  await userEvent.click(await codeCard());
  await fill({ 用户名: " 小明 ", 密码: "password1", 确认密码: "password{Enter}" });
  expect(screen.getByRole("alert").textContent).toBe("两次输入的密码不一样。");

  await userEvent.keyboard("1{Enter}");
  expect(host.calls("account.createFirst")).toEqual([{ username: "小明", password: "password1" }]);
  host.emit("account.session", signedIn("小明"));
  await arrivesAt("#/");
});

test("a refused login is explained in place and keeps what was typed", async () => {
  start("#/login", signedOut, {
    "account.login": () => refuse("wrongCredentials", "用户名或密码不对。"),
  });
  await fill({ 用户名: "小明", 密码: "wrong{Enter}" });
  expect((await screen.findByRole("alert")).textContent).toBe("用户名或密码不对。");
  expect(screen.getByLabelText("用户名")).toHaveProperty("value", "小明");
  expect(screen.getByLabelText("密码")).toHaveProperty("value", "wrong");
});

test("the next user sees nothing that was cached for the last", async () => {
  const folders = ["小明的项目", "小红的项目"];
  const host = start("#/code", signedIn("小明"), {
    "projects.defaultFolder": () => folders.shift() ?? "",
  });
  await screen.findByText("小明的项目");
  host.emit("account.session", signedIn("小红"));
  expect(screen.queryByText("小明的项目")).toBeNull();
  await screen.findByText("小红的项目");
});

test("logging out of a workspace ends at the launcher", async () => {
  const host = start("#/code", signedIn("小明"), { "account.logout": () => null });
  await userEvent.click(await screen.findByRole("button", { name: "账号：小明" }));
  await userEvent.click(await screen.findByRole("menuitem", { name: /退出登录/ }));
  host.emit("account.session", signedOut);
  await codeCard();
  expect(host.calls("account.logout")).toEqual([null]);
});

test("the host hears of each change of module and visibility", async () => {
  const host = start("#/code/projects/1", signedIn("小明"));
  await userEvent.click(await screen.findByRole("link", { name: /返回首页/ }));
  await codeCard();
  vi.spyOn(document, "visibilityState", "get").mockReturnValue("hidden");
  fireEvent(document, new Event("visibilitychange"));
  await waitFor(() =>
    expect(host.calls("app.setPresence")).toEqual([
      { module: "code", visible: true },
      { module: null, visible: true },
      { module: null, visible: false },
    ]),
  );
});
