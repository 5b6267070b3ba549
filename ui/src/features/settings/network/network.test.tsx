import { screen, waitFor } from "@testing-library/react";
import { expect, test } from "vitest";
import type { Proxy as SavedProxy } from "../../../host";
import { type FakeHost, type Handlers, refuse } from "../../../test-host";
import { fill, open, press, typedIn } from "../test-app";
import { verdict } from "./verdict";

const fields = {
  mode: "manual",
  url: "http://proxy.test:8080",
  username: "lab",
  bypass: "",
} as const;
const saved: SavedProxy = { ...fields, hasPassword: true };

function start(handlers: Handlers = {}): FakeHost {
  return open("network", {
    "app.vault": () => "keyring",
    "network.proxy": () => saved,
    "network.setProxy": ({ password, ...rest }) => ({ ...rest, hasPassword: password !== "" }),
    "network.registry": () => ({ url: "" }),
    "network.test": () => ({ ms: 12, status: 200 }),
    ...handlers,
  });
}

test.each([
  ["keeps the saved password", () => fill("不走代理的地址", "a.test"), { bypass: "a.test" }],
  ["replaces it", () => fill("代理密码", "new"), { password: "new" }],
  ["clears it", () => press("清除密码"), { password: "" }],
  [
    "ignores fields that another mode hides",
    () => fill("代理地址", "半截").then(() => press("不使用代理", "radio")),
    { mode: "none" },
  ],
])("saving %s", async (_name, edit, expected) => {
  const host = start();
  await edit();
  await press("保存");
  await waitFor(() => expect(screen.queryByText("修改还没有保存")).toBeNull());
  expect(host.calls("network.setProxy")).toEqual([{ ...fields, password: null, ...expected }]);
});

test("a test saves first, and its result goes when the setting changes", async () => {
  const host = start();
  await press("跟随系统", "radio");
  await fill("要测试的地址", " school.test:8000 ");
  await press("保存并测试");
  await screen.findByText("连接成功，用时 12 毫秒。");
  expect(host.calls("network.setProxy")).toHaveLength(1);
  expect(host.calls("network.test")).toEqual([{ address: "school.test:8000" }]);
  await press("不使用代理", "radio");
  await waitFor(() => expect(screen.queryByText(/连接成功/)).toBeNull());
});

test("a refused setting stays in the form and is not tested", async () => {
  const host = start({ "network.setProxy": () => refuse("invalidInput", "只支持 HTTP 代理。") });
  await fill("代理地址", "socks5://proxy.test:1080");
  await fill("要测试的地址", "school.test:8000");
  await press("保存并测试");
  await screen.findByText("只支持 HTTP 代理。");
  expect([typedIn("代理地址"), host.calls("network.test")]).toEqual([
    "socks5://proxy.test:1080",
    [],
  ]);
});

test("another proxy is not promised the saved password", async () => {
  start();
  await fill("代理地址", "other.test:8080");
  expect(screen.getByLabelText<HTMLInputElement>("代理密码").placeholder).toBe(
    "地址变了，请重新输入",
  );
});

test.each([
  [200, "success"],
  [401, "success"],
  [404, "success"],
  [403, "warning"],
  [502, "warning"],
])("status %i is a %s", (status, tone) => {
  expect(verdict({ ms: 1, status }).tone).toBe(tone);
});
