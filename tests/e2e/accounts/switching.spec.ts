// A computer in a school's lab, where the next person finds nothing of the last.

import { expect, type Page } from "@playwright/test";
import { draft, held } from "../conversations/chat.ts";
import { test } from "../support/browser.ts";
import { addUser } from "../support/school.ts";
import {
  accountMenu,
  answered,
  button,
  chooseServer,
  field,
  introduce,
  logIn,
  openLogin,
  openModelAccounts,
  PROJECT,
  send,
  setUpConversation,
  signIn,
  signOut,
  timeline,
  USER,
} from "../support/steps.ts";
import { HONG, HONG_NAME } from "./people.ts";

const ASKED = "我的秘密计划";
const DRAFT = "还没发出去的话";

async function expectNothingLeft(page: Page, lastAddress: string, modelUrl: string): Promise<void> {
  const traces = new RegExp([ASKED, DRAFT, "我的 项目", modelUrl].join("|"));
  await page.goto(lastAddress);
  await page.getByText("从第一个项目开始").waitFor();
  await expect(page.locator("body")).not.toContainText(traces);
  await openModelAccounts(page);
  await page.getByText("还没有模型账号").waitFor();
  await expect(page.locator("body")).not.toContainText(traces);
}

test("accounts and servers share nothing", async ({ app, page, computer, model, school }) => {
  await setUpConversation(page, model.baseUrl);
  model.script([{ steps: [{ text: "记下了。" }] }, held("never", "正在想。", "")]);
  await send(page, ASKED);
  await answered(page, "记下了。");
  const conversation = page.url();

  await test.step("logging out during a run asks first", async () => {
    await send(page, "继续");
    await timeline(page).getByText("正在想。").waitFor();
    await page.getByRole("button", { name: "账号：" }).click();
    await page.getByRole("menu").waitFor();
    await app.screenshot("menu");
    await page.keyboard.press("Escape");
    await draft(page).pressSequentially(DRAFT);
    await accountMenu(page, "退出登录");
    const question = page.getByRole("alertdialog", { name: "还有任务在进行" });
    await question.waitFor();
    await app.screenshot("log-out");
    await button(question, "退出登录").click();
    await button(page, "登录").waitFor();
  });

  await test.step("another account of this computer starts empty", async () => {
    await addUser(computer, computer.serverDir, HONG);
    await openLogin(page);
    await expect(field(page, "用户名")).toHaveValue("");
    await logIn(page, HONG);
    await introduce(page, HONG_NAME);
    await expectNothingLeft(page, conversation, model.baseUrl);
    await signOut(page);
  });

  await test.step("so does the same name on a school's server", async () => {
    await school.addUser(USER);
    await openLogin(page);
    await chooseServer(page, school.address);
    await logIn(page);
    await introduce(page, "学校里的小明");
    await expectNothingLeft(page, conversation, model.baseUrl);
    await signOut(page);
  });

  await test.step("the first account finds everything as it was", async () => {
    await openLogin(page);
    await chooseServer(page, null);
    await button(page, "返回首页").click();
    await signIn(page);
    await page.getByRole("navigation").getByText(PROJECT).waitFor();
    await timeline(page).getByText(ASKED).waitFor();
    await expect(draft(page)).toHaveValue(DRAFT);
  });
});
