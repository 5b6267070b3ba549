import { QueryClientProvider } from "@tanstack/react-query";
import { render, screen } from "@testing-library/react";
import { userEvent } from "@testing-library/user-event";
import type { ReactNode } from "react";
import { expect, test } from "vitest";
import {
  createQueryClient,
  type RobotAddress,
  type RobotAgent,
  type RobotDevice,
} from "../../../host";
import { type FakeHost, fakeHost, type Handlers, refuse } from "../../../test-host";
import { AddressNotice, BindDialog } from ".";
import { OPEN, OURS } from "./test-data";

const agent = { id: "a", settings: { name: "小星" } } as RobotAgent;
const overview = { agents: [agent], devices: [{ id: "d" } as RobotDevice] };
const dialog = <BindDialog agent={agent} open onOpenChange={() => {}} />;

function show(view: ReactNode, address: Partial<RobotAddress>, handlers?: Handlers): FakeHost {
  const host = fakeHost({
    "robot.address": () => ({ ...OPEN, ...address }),
    "robot.overview": () => overview,
    ...handlers,
  });
  render(<QueryClientProvider client={createQueryClient()}>{view}</QueryClientProvider>);
  return host;
}

async function press(name: string | RegExp): Promise<void> {
  await userEvent.click(await screen.findByRole("button", { name }));
}

test("someone who may not open the listener is told who may", async () => {
  show(dialog, { isListening: false, canListen: false });
  await press(/已有激活码/);
  await screen.findByText(/只有这台电脑的管理员/);
  expect(screen.queryByRole("button", { name: "允许并继续" })).toBeNull();
});

test("a failed scan offers the system's settings, and goes on with the earlier address", async () => {
  const host = show(
    dialog,
    {},
    {
      "robot.scan": () => refuse("forbidden", "请允许 Makelore 使用定位。"),
      "robot.openWifiSettings": () => null,
      "robot.redirect": () => null,
    },
  );
  await press(/引导配网/);
  await press("打开 Wi-Fi 设置");
  expect(host.calls("robot.openWifiSettings")).toHaveLength(1);
  await press("手动连接");
  expect(host.listening("robot.visit")).toEqual([{ ssid: null }]);
  host.emit("robot.visit", { type: "connected", canRedirect: true, otaUrl: "" });
  await press("同意并继续");
  await press("已经填好了");
  expect(host.calls("robot.redirect")).toEqual([{ otaUrl: OURS }]);
  expect(host.calls("robot.address")).toHaveLength(1);
  expect(host.listening("robot.visit")).toEqual([]);
});

test("a bound robot is sent to the computer's other network, and needs no code", async () => {
  const other = "http://wired.test:8601/xiaozhi/ota/";
  const handlers = { "robot.scan": () => [], "robot.redirect": () => null };
  const host = show(dialog, { otherUrls: [other] }, handlers);
  await press(/引导配网/);
  await press("手动连接");
  host.emit("robot.visit", { type: "connected", canRedirect: true, otaUrl: "" });
  await userEvent.click(await screen.findByText(/另一个网络/));
  await press("改用 wired.test");
  await screen.findByRole("button", { name: "改用 school.test" });
  await press("同意并继续");
  await press("已经填好了");
  expect(host.calls("robot.redirect")).toEqual([{ otaUrl: other }]);
  await press("它已经绑定过了");
  await screen.findByText("不用再绑定一次");
});

test("a code that could not be sent is kept, and sent again as the same device", async () => {
  const host = show(dialog, {}, { "robot.bind": () => refuse("unreachable", "连不上服务器。") });
  await press(/已有激活码/);
  await userEvent.type(await screen.findByLabelText("激活码"), "１２３ 45{Enter}");
  await screen.findByText("激活码是六位数字。");
  await userEvent.type(screen.getByLabelText("激活码"), "6{Enter}");
  await screen.findByText("连不上服务器。");
  await press("绑定");
  const [first, ...later] = host.calls("robot.bind");
  expect(first).toMatchObject({ agentId: "a", code: "123456" });
  expect(later).toEqual([first]);
});

test("a changed address is a warning until it is dismissed", async () => {
  const changedFrom = "http://old.test:8601/xiaozhi/ota/";
  show(<AddressNotice />, { changedFrom }, { "robot.acceptAddress": () => OPEN });
  await screen.findByText(/这台电脑的地址变了/);
  await press("知道了");
  await screen.findByText(/局域网连接已开启/);
});

test("a listener that fails while robots are bound says why", async () => {
  const problem = { code: "conflict", message: "端口被占用了。", detail: null } as const;
  show(<AddressNotice />, { isListening: false, problem });
  expect((await screen.findByRole("status")).textContent).toContain("端口被占用了。");
});
