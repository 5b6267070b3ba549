import { fireEvent, screen, waitFor } from "@testing-library/react";
import { userEvent } from "@testing-library/user-event";
import { expect, test, vi } from "vitest";
import { refuse, signedIn } from "../test-host";
import { alerts, arrivesAt, fill, press, profile, start } from "./test-app";

const xiaoming = signedIn("xm01");
const named = { ...profile, name: "王小明", age: 12 };

test("the first login needs a name, and says who receives the conversations", async () => {
  const server = { id: "s", address: "https://school.test:8443", insecure: false };
  const host = start(
    "#/",
    { ...xiaoming, server },
    { "profile.save": () => null },
    { "profile.watch": { ...named, name: "", confirmed: false } },
  );
  const welcome = await screen.findByRole("dialog", { name: "欢迎来到 Makelore" });
  expect(welcome.textContent).toContain("学校的服务器（school.test:8443），老师可以查看");
  await userEvent.keyboard("{Escape}");
  await press("开始使用");
  expect(await alerts()).toEqual(["请输入姓名。"]);

  await fill({ 姓名: "王小明{Enter}" });
  expect(host.calls("profile.save")).toEqual([{ name: "王小明", age: 12, gender: null }]);
  host.emit("profile.watch", named);
  expect(screen.queryByRole("dialog")).toBeNull();
});

test("a picture that cannot be drawn gives way to the initial", async () => {
  vi.spyOn(URL, "createObjectURL").mockReturnValue("blob:avatar");
  vi.spyOn(URL, "revokeObjectURL").mockReturnValue();
  start(
    "#/",
    xiaoming,
    { "profile.avatar": () => new ArrayBuffer(1) },
    { "profile.watch": { ...named, avatar: "1" } },
  );
  const account = await screen.findByRole("button", { name: "账号：王小明" });
  await waitFor(() => expect(account.textContent).toBe("账号：王小明"));
  for (const picture of account.querySelectorAll("img")) fireEvent.error(picture);
  expect(account.textContent).toBe("账号：王王小明");
});

test("a change from another computer does not disturb what is being typed", async () => {
  const host = start(
    "#/settings/profile",
    xiaoming,
    { "profile.save": () => null },
    { "profile.watch": named },
  );
  await fill({ 年龄: "13" });
  host.emit("profile.watch", { ...named, gender: "male" });
  await press("保存");
  expect(host.calls("profile.save")).toEqual([{ name: "王小明", age: 13, gender: "male" }]);
});

test("a wrong current password keeps the form, and only an administrator has a recovery code", async () => {
  const host = start("#/settings/account", xiaoming, {
    "account.changePassword": () => refuse("wrongCredentials", "当前密码不对。"),
  });
  await press("修改密码");
  expect(screen.queryByText("恢复码")).toBeNull();
  await fill({ 当前密码: "old", 新密码: "password2", 确认新密码: "password2{Enter}" });
  expect(await alerts()).toEqual(["当前密码不对。"]);
  expect(host.calls("account.changePassword")).toEqual([{ current: "old", password: "password2" }]);
});

test("leaving edited details asks first", async () => {
  start("#/settings/profile", signedIn("小明"));
  await fill({ 年龄: "13" });
  await press("关于", "link");
  await screen.findByRole("alertdialog", { name: "个人资料还没有保存" });
  await press("放弃修改并离开");
  await arrivesAt("#/settings/about");
});
