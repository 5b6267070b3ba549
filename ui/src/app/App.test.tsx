import { useQuery } from "@tanstack/react-query";
import { act, fireEvent, screen, waitFor } from "@testing-library/react";
import { expect, test, vi } from "vitest";
import { toast } from "../design";
import { AccountArea, ModuleHome } from "../features/shell";
import { call, type Session, trackSave } from "../host";
import { allOpen, deferred, signedIn } from "../test-host";
import { arrivesAt, press, profile, signedOut, start } from "./test-app";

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

const xiaoming = signedIn("小明");
const withoutCode = signedIn("小明", { modules: { ...allOpen, code: false } });
const codeCard = () => screen.findByRole("link", { name: /^Makelore Code｜AI 编程/ });

test("the launcher shows four modules before any session, and each can be opened", async () => {
  start("#/", undefined);
  await codeCard();
  expect(screen.getAllByRole("heading").map((heading) => heading.textContent)).toEqual([
    "一念成光，万物可创。",
    "Makelore Code｜AI 编程",
    "Makelore Canvas｜AI 绘画",
    "Makelore Robot｜AI 机器",
    "Makelore Learning｜AI 学习",
  ]);
  expect(screen.getAllByRole("link")).toHaveLength(4);
});

test.each(["visible", "hidden"] as const)(
  "a %s window that gets no frames still tells the host that it is ready",
  async (state) => {
    vi.spyOn(document, "visibilityState", "get").mockReturnValue(state);
    vi.stubGlobal("requestAnimationFrame", () => 0);
    const ready = deferred<null>();
    const host = start(
      "#/",
      { state: "starting" },
      {
        "app.ready": () => {
          ready.resolve(null);
          return null;
        },
      },
    );
    expect(host.calls("app.ready")).toEqual([]);
    await act(() => ready.promise);
    expect(host.calls("app.ready")).toEqual([null]);
  },
);

test.each([
  ["#/code/projects/1", signedOut, "#/login"],
  ["#/code", withoutCode, "#/"],
  ["#/login", xiaoming, "#/"],
])("%s with %j leads to %s", async (hash, session, expected) => {
  start(hash, session);
  await arrivesAt(expected);
});

test("a module that is closed during a visit says so and no longer opens", async () => {
  const host = start("#/code", xiaoming);
  await screen.findByRole("link", { name: /返回首页/ });
  host.emit("account.session", withoutCode);
  await screen.findByText("管理员已关闭此模块");
  await screen.findByText("管理员已关闭 Makelore Code。");
  expect(screen.getAllByRole("link").map((link) => link.getAttribute("href"))).toEqual([
    "#/canvas",
    "#/robot",
    "#/learning",
  ]);
});

test("a workspace's address survives the wait for the session", async () => {
  const host = start(
    "#/code/projects/1",
    { state: "starting" },
    {
      "projects.defaultFolder": () => "项目",
    },
  );
  await screen.findByRole("status", { name: "正在恢复登录" });
  host.emit("account.session", xiaoming);
  await screen.findByText("项目");
  expect(location.hash).toBe("#/code/projects/1");
});

test.each<[string, Session]>([
  ["another user", signedIn("小红")],
  ["the same id on another server", { ...xiaoming, server: { ...xiaoming.server, id: "school" } }],
])("%s finds no data, message or address of the last", async (_, next) => {
  let folder = "前一个人的项目";
  const host = start("#/code/projects/1", xiaoming, {
    "projects.defaultFolder": () => folder,
  });
  await screen.findByText("前一个人的项目");
  act(() => toast.error({ code: "internal", message: "前一个人的通知", detail: null }));
  await screen.findByText("前一个人的通知");

  folder = "后一个人的项目";
  host.emit("account.session", next);
  expect(screen.queryAllByText(/前一个人/)).toEqual([]);
  await press(/^Makelore Code｜AI 编程/, "link");
  await screen.findByText("后一个人的项目");
  expect(location.hash).toBe("#/code");
});

test("a session that ends by itself leads to the login page and its reason", async () => {
  const host = start("#/", xiaoming);
  await codeCard();
  host.emit("account.session", { state: "signedOut", notice: "密码已在别处修改。" });
  await screen.findByRole("heading", { name: "登录 Makelore" });
  screen.getByText("密码已在别处修改。");
});

test("one that ended while the app was closed is explained on the launcher", async () => {
  start("#/", { state: "signedOut", notice: "已经 7 天没有使用了。" });
  await screen.findByText("已经 7 天没有使用了。");
  expect(location.hash).toBe("#/");
});

test("logging out waits for a draft's save, and ends at the launcher", async () => {
  const host = start("#/code", xiaoming);
  const save = deferred();
  trackSave(save.promise);
  await press("账号：小明");
  await press("退出登录", "menuitem");
  await codeCard();
  expect(host.calls("account.logout")).toEqual([]);
  save.resolve();
  await waitFor(() => expect(host.calls("account.logout")).toEqual([null]));
});

test("logging out during work asks first", async () => {
  const host = start("#/code", xiaoming, { "app.work": () => ["对话", "备份", "对话"] });
  await press("账号：小明");
  await press("退出登录", "menuitem");
  await screen.findByText(/这些任务会停止：对话（2 项）、备份。/);
  expect(host.calls("account.logout")).toEqual([]);
  await press("退出登录");
  await waitFor(() => expect(host.calls("account.logout")).toEqual([null]));
});

test("being offline shows beside the account, with a retry", async () => {
  const offline = { code: "unreachable", message: "连不上。", detail: null } as const;
  const host = start("#/code", { ...xiaoming, offline }, { "account.check": () => null });
  await press("重试");
  expect(host.calls("account.check")).toEqual([null]);
  host.emit("account.session", xiaoming);
  expect(screen.queryByRole("status", { name: "离线" })).toBeNull();
});

test("the launcher greets by name, and rereads the switches", async () => {
  const host = start("#/", xiaoming, {}, { "profile.watch": { ...profile, name: "王小明" } });
  await screen.findByText("王小明，今天想创造点什么？");
  screen.getByRole("button", { name: "账号：王小明" });
  expect(host.calls("account.check")).toEqual([null]);
});

test("the launcher explains a safe mode that nobody asked for", async () => {
  start("#/", signedOut, {
    "app.rendering": () => ({ mode: "software", reason: "failedStarts", saved: null }),
  });
  await screen.findByText(/已改用安全模式/);
  await press("查看设置");
  await arrivesAt("#/settings/performance");
});

test("the host hears of each change of module and visibility", async () => {
  const host = start("#/code/projects/1", xiaoming);
  await press(/返回首页/, "link");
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
