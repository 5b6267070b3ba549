import { screen } from "@testing-library/react";
import { expect, onTestFinished, test } from "vitest";
import { type AppInfo, holdUnsaved } from "../host";
import { signedIn } from "../test-host";
import { arrivesAt, press, signedOut, start } from "./test-app";

const LINK = "makelore://robot?agent=a1";
const info: AppInfo = {
  version: "2.0.0",
  dialogs: false,
  system: "Linux",
  packaged: true,
};
const handlers = { "app.info": () => info, "robot.overview": () => ({ agents: [], devices: [] }) };

test("a link waits for the login, and its parameter leaves with its page", async () => {
  const host = start("#/", signedOut, handlers, { "app.links": LINK });
  await arrivesAt("#/login");
  host.emit("account.session", signedIn("小明"));
  await screen.findByText("你的账号里没有这个智能体");
  expect(location.hash).toBe("#/robot?agent=a1");
  await press(/返回首页/, "link");
  await arrivesAt("#/");
  expect(location.search).toBe("");
});

test("a link asks before it leaves unsaved work", async () => {
  onTestFinished(holdUnsaved("项目配置"));
  start("#/", signedIn("小明"), handlers).emit("app.links", LINK);
  await screen.findAllByText("收到一个链接，但项目配置还没有保存。");
  expect(location.hash).toBe("#/");
  await press("仍然打开");
  await arrivesAt("#/robot?agent=a1");
});
