import { screen, waitFor, within } from "@testing-library/react";
import { userEvent } from "@testing-library/user-event";
import { expect, test } from "vitest";
import { start } from "../../app/test-app";
import { atSchool, type FakeHost, type Handlers, refuse, type Values } from "../../test-host";
import { composer, press, startCode } from "../code/test-app";
import type { Kept } from "./useLocker";

const saved = {
  id: "s",
  userId: "u",
  userName: "小明",
  name: "作业",
  sha256: "",
  bytes: 2048,
  savedAt: 1,
};
const absent: Kept = { saved, projectId: null, state: "absent" };
const locker = (projects: Kept[]) => ({ used: 2048, quota: 1024 ** 2, projects });

function inCode(handlers: Handlers = {}, streams: Values = {}): FakeHost {
  return startCode(
    {},
    { "school.locker": () => locker([absent]), ...handlers },
    { "account.session": atSchool("小明"), ...streams },
  );
}

function finish(host: FakeHost, job: "school.save" | "school.restore"): void {
  host.emit(job, { type: "done", notes: [] });
  host.end(job);
}

test("本机 has no school to save to", async () => {
  startCode();
  await composer();
  expect(screen.queryByRole("button", { name: "保存到学校" })).toBeNull();
});

test.each([
  ["两份都保留", "copy"],
  ["覆盖学校的版本", "overwrite"],
])("a conflict waits for the choice %s", async (choice, ifNewer) => {
  const host = inCode();
  await press("保存到学校");
  await press("保存当前项目");
  expect(host.listening("school.save")).toEqual([{ projectId: "p", ifNewer: "ask" }]);
  host.end("school.save", { code: "conflict", message: "", detail: null });
  await press(choice);
  expect(host.listening("school.save")).toEqual([{ projectId: "p", ifNewer }]);
  finish(host, "school.save");
  await screen.findByText("已保存到学校。");
});

test("a save shows its progress, and cancelling stops it", async () => {
  const host = inCode();
  await press("保存到学校");
  await press("保存当前项目");
  host.emit("school.save", { type: "progress", done: 1024, total: 4096 });
  await screen.findByText("1 KB / 4 KB");
  await press("取消");
  await screen.findByText("已用 2 KB，共 1.0 MB");
  expect(host.listening("school.save")).toEqual([]);
});

test("deleting the only copy says so", async () => {
  const kept = [absent];
  const host = inCode({
    "school.locker": () => locker([...kept]),
    "school.delete": () => {
      kept.pop();
      return null;
    },
  });
  await press("保存到学校");
  await press("从学校删除");
  await screen.findByText(/找不回来了/);
  await press("删除");
  await screen.findByText("还没有保存过项目。");
  expect(host.calls("school.delete")).toEqual([{ savedId: "s" }]);
});

test("a wiped computer offers what is at school, and opens it", async () => {
  let kept = absent;
  const host = inCode({ "school.locker": () => locker([kept]) }, { "projects.list": [] });
  await userEvent.click(
    await within(await screen.findByRole("region", { name: "从学校恢复" })).findByRole("button", {
      name: "恢复",
    }),
  );
  expect(host.listening("school.restore")).toEqual([{ savedId: "s" }]);
  kept = { saved, projectId: "p", state: "same" };
  host.emit("projects.list", [{ id: "p", name: "作业", path: "/作业", missing: false }]);
  finish(host, "school.restore");
  await composer();
  await waitFor(() => expect(screen.queryByRole("dialog")).toBeNull());
});

function leaving(handlers: Handlers = {}): FakeHost {
  const unsaved = ["甲", "乙", "丙"].map((name) => ({ projectId: name, name }));
  return start("#/", atSchool("小明"), {
    "school.unsaved": () => unsaved,
    "app.holdQuit": () => null,
    "app.quit": () => null,
    ...handlers,
  });
}

test("a logout saves the ticked projects first", async () => {
  const host = leaving();
  await press(/账号：/);
  await press("退出登录", "menuitem");
  await press("乙", "checkbox");
  await press("保存并退出登录");
  for (const projectId of ["甲", "丙"]) {
    expect([host.listening("school.save"), host.calls("account.logout")]).toEqual([
      [{ projectId, ifNewer: "ask" }],
      [],
    ]);
    finish(host, "school.save");
  }
  await waitFor(() => expect(host.calls("account.logout")).toEqual([null]));
});

test("a save that fails keeps the app open, with a way to quit without it", async () => {
  const host = leaving({ "school.locker": () => locker([absent]) });
  host.emit("app.quitRequests", { work: [] });
  expect(host.calls("app.holdQuit")).toEqual([null]);
  await press("保存并退出");
  host.end("school.save", { code: "overQuota", message: "空间不够。", detail: null });
  await screen.findByText("“甲”没有保存成功。空间不够。");
  await screen.findByRole("button", { name: "从学校删除" });
  expect(host.calls("app.quit")).toEqual([]);
  await press("不保存，直接退出");
  await waitFor(() => expect(host.calls("app.quit")).toEqual([null]));
});

test("not knowing what is unsaved keeps nobody from quitting", async () => {
  const host = leaving({ "school.unsaved": () => refuse("forbidden", "模块已关闭。") });
  host.emit("app.quitRequests", { work: [] });
  await waitFor(() => expect(host.calls("app.quit")).toEqual([null]));
});
