import { screen, within } from "@testing-library/react";
import { expect, test } from "vitest";
import { allOpen, signedIn } from "../../test-host";
import { datedName } from "./datedName";
import { open, press } from "./test-app";

const heading = (name: string) => screen.findByRole("heading", { level: 1, name });

test("signed out, only the computer's pages are there", async () => {
  open("sync", {}, { "account.session": { state: "signedOut", notice: null } });
  await heading("网络");
  const links = within(screen.getByRole("navigation")).getAllByRole("link");
  expect(links.slice(1).map((link) => link.textContent)).toEqual([
    "网络",
    "存储与备份",
    "运行状态",
    "关于",
  ]);
});

test("返回 leaves Settings however many pages were opened", async () => {
  open("about");
  await press("问答同步", "link");
  await press("账号与安全", "link");
  await heading("账号与安全");
  await press("返回");
  await screen.findByText("工作区");
  expect(location.hash).toBe("#/code");
});

test("with Code closed, the models page says why and asks the host for nothing", async () => {
  const modules = { ...allOpen, code: false };
  const host = open("models", {}, { "account.session": signedIn("xiaoming", { modules }) });
  await screen.findByText(/管理员为你关闭了这个模块/);
  expect(host.calls("models.presets")).toEqual([]);
});

test("a saved file is named after the local time", () => {
  expect(datedName("备份", new Date("2026-03-05T09:07"))).toBe("Makelore-备份-20260305-0907.zip");
});
