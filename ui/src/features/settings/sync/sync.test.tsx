import { screen, within } from "@testing-library/react";
import { expect, test } from "vitest";
import type { Outbox, OutboxEntry } from "../../../host";
import { signedIn } from "../../../test-host";
import { open, press } from "../test-app";

const entry: OutboxEntry = {
  conversationId: "c",
  projectName: "小游戏",
  title: "贪吃蛇",
  updatedAt: 2,
  state: "waiting",
  sentAt: 1,
  refusal: null,
};
const question = { fromUser: true, text: "**怎么**计分？" };
const answer = { fromUser: false, text: "每吃一个加一分。" };

function outbox(change: Partial<OutboxEntry>, problem: Outbox["problem"] = null): Outbox {
  return { entries: [{ ...entry, ...change }], problem, retryAt: null };
}

function messages(): (string | null)[] {
  return within(screen.getByRole("dialog"))
    .getAllByRole("listitem")
    .map((item) => item.textContent);
}

test("a record shows both versions letter for letter, and follows the outbox", async () => {
  let record = { sent: [question], waiting: [question, answer] as (typeof question)[] | null };
  const host = open("sync", { "sync.read": () => record }, { "sync.watch": outbox({}) });
  await press(/贪吃蛇/);
  await screen.findByText("还没有发送，共 2 条。");
  await press("已发送", "tab");
  expect(messages()).toEqual(["我**怎么**计分？"]);

  record = { sent: [question, answer], waiting: null };
  host.emit("sync.watch", outbox({ state: "sent", sentAt: 3 }));
  await screen.findByText(/收到，共 2 条/);
  expect(messages()).toEqual(["我**怎么**计分？", "智能体每吃一个加一分。"]);
});

test.each([
  [outbox({}, { code: "unreachable", message: "连不上服务器。", detail: null }), "连不上服务器。"],
  [outbox({ state: "refused", refusal: "太长了。" }), /服务器拒收了 1 个对话/],
])("a hold-up is explained and can be retried, case %#", async (held, reason) => {
  const host = open("sync", { "sync.retry": () => null }, { "sync.watch": held });
  await screen.findByText(reason);
  await press("立即重试");
  expect(host.calls("sync.retry")).toEqual([null]);
});

test.each([
  [null, "不会离开这台电脑"],
  ["https://school.test", "发送到 school.test，学校的老师和管理员可以查看"],
])("the page names the receiver %s", async (address, words) => {
  const server = { id: "s", address, insecure: false };
  open("sync", {}, { "account.session": { ...signedIn("xiaoming"), server } });
  const section = await screen.findByRole("region", { name: "服务器会收到什么" });
  expect(section.textContent).toContain(words);
});
