import { act, screen, waitFor } from "@testing-library/react";
import { userEvent } from "@testing-library/user-event";
import { expect, test } from "vitest";
import type { Recovery, ServerStatus } from "../host";
import { deferred, type FakeHost, type Handlers, refuse, signedIn } from "../test-host";
import { alerts, arrivesAt, fill, localServer, press, profile, signedOut, start } from "./test-app";

const school = { ...localServer, address: "http://school.test:8080", insecure: true, sms: true };
const wrong = () => refuse("wrongCredentials", "用户名或密码不对。");

function startLogin(server: Partial<ServerStatus>, handlers: Handlers = {}): FakeHost {
  return start(
    "#/login",
    signedOut,
    { "account.server": () => ({ ...localServer, ...server }), ...handlers },
    { "profile.watch": { ...profile, confirmed: false } },
  );
}

test("the first account's recovery code stays until it is acknowledged", async () => {
  const created = deferred<Recovery>();
  const host = startLogin(
    { needsFirstAccount: true },
    { "account.createFirst": () => created.promise },
  );
  await fill({ 用户名: " 小明 ", 密码: "password1", 确认密码: "password{Enter}" });
  expect(await alerts()).toEqual(["两次输入的密码不一样。"]);

  await userEvent.keyboard("1{Enter}");
  expect(host.calls("account.createFirst")).toEqual([
    { username: "小明", password: "password1", remember: false },
  ]);
  // The session can be quicker than the command's answer.
  host.emit("account.session", signedIn("小明"));
  await act(async () => created.resolve({ username: "小明", recoveryCode: "ABCD-EFGH" }));
  expect((await screen.findByLabelText("恢复码")).textContent).toBe("ABCD-EFGH");
  expect(screen.queryByRole("dialog")).toBeNull();

  await press("我已保存");
  await arrivesAt("#/");
  await screen.findByRole("dialog", { name: "欢迎来到 Makelore" });
});

test("a refused login is explained in place, and a look at the other tab loses nothing", async () => {
  startLogin({}, { "account.login": wrong });
  await fill({ 用户名: "小明", 密码: "wrong{Enter}" });
  expect(await alerts()).toEqual(["用户名或密码不对。"]);
  await press("短信验证码", "tab");
  await screen.findByText(/本机没有开通短信服务/);
  await press("改用账号密码");
  expect(screen.getByLabelText("用户名")).toHaveProperty("value", "小明");
  expect(screen.getByLabelText("密码")).toHaveProperty("value", "wrong");
});

test("a remembered password is used unseen, and asked for once it is stale", async () => {
  const host = startLogin({ rememberedUsername: "小明" }, { "account.login": wrong });
  await press("登录");
  expect(await alerts()).toEqual(["记住的密码已失效，请输入新密码。"]);
  await press("登录");
  expect(await alerts()).toContain("请输入密码。");
  expect(host.calls("account.login")).toEqual([
    { username: "小明", password: null, remember: true },
  ]);
});

test("another user inherits neither the password nor the tick", async () => {
  const host = startLogin({ rememberedUsername: "小明" }, { "account.login": () => null });
  await fill({ 用户名: "小红{Enter}" });
  expect(await alerts()).toEqual(["请输入密码。"]);
  await userEvent.keyboard("secret{Enter}");
  expect(host.calls("account.login")).toEqual([
    { username: "小红", password: "secret", remember: false },
  ]);
});

test.each([
  ["unpackaged", "开发版不能记住密码。"],
  ["noKeyring", "系统钥匙串不可用，不能记住密码。"],
] as const)("with %s, 记住密码 is off and says why", async (remembering, reason) => {
  const host = startLogin({ remembering }, { "account.login": () => null });
  await screen.findByText(reason);
  await press("记住密码", "checkbox");
  await fill({ 用户名: "小明", 密码: "secret{Enter}" });
  expect(host.calls("account.login")).toEqual([{ username: "小明", password: "secret" }]);
});

test("a code is asked for once per wait and number, and signs in", async () => {
  const host = startLogin(school, {
    "account.sendCode": () => ({ resendIn: 3600 }),
    "account.loginByCode": () => null,
  });
  await press("短信验证码", "tab");
  await press("获取验证码");
  expect(await alerts()).toEqual(["请输入手机号。"]);

  await userEvent.keyboard("１３８ 0013-8000{Enter}");
  expect(await screen.findByRole("button", { name: /秒后重发/ })).toHaveProperty("disabled", true);
  await fill({ 手机号: "13900139000" });
  screen.getByRole("button", { name: "获取验证码" });
  await fill({ 手机号: "13800138000", 验证码: "12345{Enter}" });
  expect(await alerts()).toEqual(["请输入短信里的 6 位数字。"]);
  await userEvent.keyboard("6{Enter}");
  expect([host.calls("account.sendCode"), host.calls("account.loginByCode")]).toEqual([
    [{ phone: "13800138000" }],
    [{ phone: "13800138000", code: "123456" }],
  ]);
});

test("choosing a school warns of plain HTTP, and drops what was typed for the last server", async () => {
  startLogin(
    {},
    {
      "account.chooseServer": ({ address }) =>
        address === "school.test:8080" ? school : refuse("unreachable", "连不上这个地址。"),
    },
  );
  await fill({ 密码: "local secret" });
  await press("更换服务器");
  await fill({ 服务器地址: "school.test:808{Enter}" });
  expect(await alerts()).toEqual(["连不上这个地址。"]);
  await userEvent.keyboard("0{Enter}");
  await screen.findByText(/连接没有加密/);
  expect(screen.getByLabelText("密码")).toHaveProperty("value", "");
});

test("a server that is out of reach can be tried again", async () => {
  const problems = [{ code: "unreachable", message: "连不上。", detail: null } as const];
  startLogin({}, { "account.server": () => ({ ...school, problem: problems.pop() ?? null }) });
  await press("重试");
  await waitFor(() => expect(screen.queryByRole("alert")).toBeNull());
});

test("a login that fails for the reason already shown does not show it twice", async () => {
  const problem = { code: "unreachable", message: "连不上。", detail: null } as const;
  const host = startLogin(
    { ...school, problem },
    { "account.login": () => Promise.reject(problem) },
  );
  await fill({ 用户名: "小明", 密码: "password1{Enter}" });
  await screen.findByRole("button", { name: "登录", busy: false });
  expect([host.calls("account.login").length, await alerts()]).toEqual([1, ["连不上。重试"]]);
});

test("a recovery code sets a password, is replaced, and names its user", async () => {
  const host = startLogin(
    {},
    { "account.recover": () => ({ username: "小明", recoveryCode: "NEW-CODE" }) },
  );
  await press("忘记密码");
  await fill({ 恢复码: " ＯＬＤ-CODE ", 新密码: "password2", 确认新密码: "password2{Enter}" });
  await screen.findByText("NEW-CODE");
  await userEvent.keyboard("{Escape}");
  await press("我已保存");
  expect(host.calls("account.recover")).toEqual([{ code: "OLD-CODE", password: "password2" }]);
  expect(screen.getByLabelText("用户名")).toHaveProperty("value", "小明");
});

test("at a school, a forgotten password leads to a teacher or to SMS", async () => {
  startLogin(school);
  await press("忘记密码");
  await screen.findByText(/请找老师或管理员重设密码/);
  await press("改用短信验证码");
  await screen.findByLabelText("手机号");
});
