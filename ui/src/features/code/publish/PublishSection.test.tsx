// The states that the journeys do not reach.

import { screen, waitFor } from "@testing-library/react";
import { expect, test } from "vitest";
import type { Publishing, Work } from "../../../host";
import { type FakeHost, type Handlers, refuse } from "../../../test-host";
import { press, startCode } from "../test-app";
import { problemsOf } from "./details";

const work: Work = {
  id: "w",
  key: "k",
  kind: "game",
  title: "跳一跳",
  summary: "往上跳。",
  authorId: "小明",
  authorName: "小明",
  createdAt: 1,
  liveVersion: 1,
  link: null,
  takenDown: null,
  canReview: true,
  versions: [],
};
const state: Publishing = {
  isVite: true,
  buildApproved: true,
  loading: false,
  problem: null,
  work,
  audience: "computer",
  canShare: true,
  job: null,
};

async function start(changes: Partial<Publishing>, handlers: Handlers): Promise<FakeHost> {
  const host = startCode({ kind: "game" }, handlers, { "publish.watch": { ...state, ...changes } });
  await press("项目设置", "link");
  await screen.findByRole("button", { name: "导出" });
  return host;
}

const isDisabled = (name: string) =>
  screen.getByRole<HTMLButtonElement>("button", { name }).disabled;

test("a later version in a folder that was never built asks for trust, and for no details", async () => {
  const host = await start(
    { buildApproved: false },
    { "publish.approveBuild": () => null, "publish.start": () => refuse("conflict", "正在构建。") },
  );
  await press("一键提交审核");
  expect(host.calls("publish.start")).toEqual([]);
  await press("信任并构建");
  await screen.findByText("正在构建。");
  expect([host.calls("publish.approveBuild"), host.calls("publish.start")]).toEqual([
    [{ projectId: "p" }],
    [{ projectId: "p", details: null }],
  ]);
});

test("a withdrawal is of the version that was asked about, and is not sent again by itself", async () => {
  const host = await start({}, { "publish.setLive": () => refuse("conflict", "状态刚刚变了。") });
  await press("撤回");
  await screen.findByRole("alertdialog");
  host.emit("publish.watch", { ...state, work: { ...work, liveVersion: 2 } });
  await press("撤回");
  await screen.findByText("状态刚刚变了。");
  await waitFor(() => expect(screen.queryByRole("alertdialog")).toBeNull());
  expect(host.calls("publish.setLive")).toEqual([{ workId: "w", version: null, expected: 1 }]);
});

test("without the server a work can be exported, but not submitted", async () => {
  const problem = { code: "unreachable", message: "连不上服务器。", detail: null } as const;
  const host = await start({ work: null, problem }, { "publish.refresh": () => null });
  expect([isDisabled("导出"), isDisabled("一键提交审核")]).toEqual([false, true]);
  await press("重试");
  expect(host.calls("publish.refresh")).toHaveLength(1);
});

test.each([
  [" \u3000", "请给作品起个名字。"],
  ["🎮".repeat(40), undefined],
  ["字".repeat(42), "最多 40 个字，请删掉 2 个。"],
])("the title %j", (title, problem) => {
  expect(problemsOf({ title, summary: "", cover: undefined }).title).toBe(problem);
});
