import { screen, waitFor } from "@testing-library/react";
import { expect, onTestFinished, test } from "vitest";
import { createDraftSaver } from "../features/unsaved/draftSaver";
import { holdUnsaved, type RobotAddress, type RobotDevice } from "../host";
import { deferred, type FakeHost, signedIn } from "../test-host";
import { press, start } from "./test-app";

function startApp(onQuit = () => {}): FakeHost {
  return start("#/", signedIn("小明"), {
    "app.holdQuit": () => null,
    "app.hide": () => null,
    "app.quit": () => {
      onQuit();
      return null;
    },
  });
}

test("keystrokes typed during a save reach the host before it quits", async () => {
  const order: string[] = [];
  const host = startApp(() => order.push("quit"));
  const slow = deferred();
  let text = "你";
  const save = createDraftSaver(
    Promise.resolve(""),
    () => text,
    (written) => {
      order.push(written);
      return slow.promise;
    },
  );
  save();
  await waitFor(() => expect(order).toEqual(["你"]));
  text = "你好";
  save();
  host.emit("app.quitRequests", { work: [] });
  slow.resolve();
  await waitFor(() => expect(order).toEqual(["你", "你好", "quit"]));
});

test.each([
  ["取消", 0, 0],
  ["在后台继续", 1, 0],
  ["仍然退出", 0, 1],
])("work holds the quit at once, and then: %s", async (answer, hides, quits) => {
  const host = startApp();
  host.emit("app.quitRequests", { work: ["对话"] });
  expect(host.calls("app.holdQuit")).toEqual([null]);
  await press(answer);
  await waitFor(() => expect(screen.queryByRole("alertdialog")).toBeNull());
  expect([host.calls("app.hide").length, host.calls("app.quit").length]).toEqual([hides, quits]);
});

test("so do edits that were not saved", async () => {
  const host = startApp();
  onTestFinished(holdUnsaved("项目配置"));
  host.emit("app.quitRequests", { work: [] });
  await screen.findByText("项目配置还没有保存，退出后会丢失。");
  expect([host.calls("app.holdQuit"), host.calls("app.quit")]).toEqual([[null], []]);
});

test("and so do robots that talk through this computer", async () => {
  const host = start("#/", signedIn("小明"), {
    "app.holdQuit": () => null,
    "app.hide": () => null,
    "robot.address": () => ({ isEmbedded: true, isListening: true }) as RobotAddress,
    "robot.overview": () => ({ agents: [], devices: [{ id: "d" } as RobotDevice] }),
  });
  host.emit("app.quitRequests", { work: [] });
  await screen.findByText(/1 台机器人靠这台电脑对话/);
  await press("在后台继续");
  expect([host.calls("app.holdQuit"), host.calls("app.hide"), host.calls("app.quit")]).toEqual([
    [null],
    [null],
    [],
  ]);
});

test("a logout says that questions and answers still wait to be sent", async () => {
  const host = startApp();
  const entry = { conversationId: "c", projectName: "作业", title: "贪吃蛇", updatedAt: 1 };
  host.emit("sync.watch", {
    entries: [{ ...entry, state: "waiting", sentAt: null, refusal: null }],
    problem: { code: "unreachable", message: "连不上。", detail: null },
    retryAt: null,
  });
  await press(/账号：/);
  await press("退出登录", "menuitem");
  await screen.findByText(/1 个对话的问答还没有发到服务器/);
  expect(host.calls("account.logout")).toEqual([]);
  await press("退出登录");
  await waitFor(() => expect(host.calls("account.logout")).toEqual([null]));
});
