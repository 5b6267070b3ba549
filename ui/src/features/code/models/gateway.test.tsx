import { screen, within } from "@testing-library/react";
import { userEvent } from "@testing-library/user-event";
import { expect, test } from "vitest";
import type { ErrorCode } from "../../../host";
import { administrator, refuse, signedIn } from "../../../test-host";
import { account, composer, press, startCode } from "../test-app";

const gateway = {
  "models.accounts": [{ ...account, name: "学校的模型", provider: "school" as const }],
};
const buttonsOf = (element: Element) =>
  within(element as HTMLElement)
    .queryAllByRole("button")
    .map((button) => button.ariaLabel ?? button.textContent);

test("the gateway's account cannot be changed, and shows what is left of a cap", async () => {
  const balance = { period: "week", used: 7.5, allowance: 20, remaining: 12.5 } as const;
  startCode({}, { "services.balance": () => balance, "models.presets": () => [] }, gateway);
  await screen.findByText("剩余 12.5 点");
  await press("模型账号", "link");
  expect(buttonsOf(await screen.findByRole("listitem", { name: "学校的模型" }))).toEqual([]);
});

test.each([
  [{}, "还没有对话模型。", "用自己的密钥"],
  [administrator, /任意一家的密钥/, "去粘贴密钥"],
])("entering with no model says which key adds one, case %#", async (user, text, action) => {
  startCode(
    {},
    {},
    {
      "account.session": signedIn("小明", user),
      "projects.list": [],
      "models.accounts": [],
      "services.offer": {
        abilities: [{ ability: "chat", state: "missing", advice: "还没有对话模型。" }],
        models: [],
      },
    },
  );
  expect(buttonsOf((await screen.findByText(text)).closest("[role=status]") as Element)).toEqual([
    action,
  ]);
});

test.each<[ErrorCode, object, string[]]>([
  ["outOfPoints", {}, ["查看用量"]],
  ["service", {}, []],
  ["service", administrator, ["打开模型与服务"]],
])("%s has its own next step, case %#", async (code, user, steps) => {
  startCode(
    {},
    { "conversations.send": () => refuse(code, "不行。") },
    { ...gateway, "account.session": signedIn("小明", user) },
  );
  await userEvent.type(await composer(), "你好{Enter}");
  expect(buttonsOf(await screen.findByRole("alert"))).toEqual([...steps, "关闭提示"]);
  await press("关闭提示");
});
