// One person and their own computer: the first account, its password, and getting back in.

import { readFileSync } from "node:fs";
import { expect, type Page } from "@playwright/test";
import { test } from "../support/browser.ts";
import {
  accountMenu,
  button,
  createAccount,
  dialog,
  field,
  fillCredentials,
  greeting,
  introduce,
  logIn,
  openLogin,
  signOut,
  submit,
  USER,
} from "../support/steps.ts";
import { refused } from "./people.ts";

const RECOVERED = { ...USER, password: "zhao-hui-de-mi-ma" };
const CHANGED = { ...USER, password: "gai-guo-de-mi-ma" };

const shownCode = (page: Page) => page.getByRole("status", { name: "恢复码" }).innerText();
const remember = (page: Page) => page.getByRole("checkbox", { name: "记住密码" });

async function fillNewPassword(page: Page, password: string): Promise<void> {
  await field(page, "新密码").fill(password);
  await field(page, "确认新密码").fill(password);
}

async function recover(page: Page, code: string): Promise<void> {
  await page.getByRole("textbox", { name: "恢复码" }).fill(code);
  await fillNewPassword(page, RECOVERED.password);
  await button(page, "重设密码").click();
}

test.describe("on a computer set to English", () => {
  test.use({ locale: "en-US" });

  test("the first account recovers and changes its password", async ({ app, page }) => {
    const first = await test.step("creating it shows a recovery code to save", async () => {
      await button(page, "登录").waitFor();
      await app.screenshot("launcher");
      await openLogin(page);
      await expect(remember(page)).toBeDisabled();
      await page.getByText("开发版不能记住密码。").waitFor();
      await app.screenshot("first-account");
      await button(page, "创建账号").click();
      await refused(page, /请输入用户名/);

      await fillCredentials(page);
      await field(page, "确认密码").fill(USER.password);
      await button(page, "创建账号").click();
      const code = await shownCode(page);
      await app.screenshot("recovery-code");
      const download = page.waitForEvent("download");
      await button(page, "保存为文件").click();
      expect(readFileSync(await (await download).path(), "utf8")).toContain(code);
      await button(page, "我已保存").click();
      await dialog(page, "欢迎来到 Makelore").getByText("本机的服务器").waitFor();
      await app.screenshot("welcome");
      await introduce(page, "王小明");
      await greeting(page, "王小明").waitFor();
      await app.screenshot("signed-in");
      return code;
    });

    await test.step("the SMS tab explains that there is no sender", async () => {
      await signOut(page);
      await openLogin(page);
      await app.screenshot("login");
      await page.getByRole("tab", { name: "短信验证码" }).click();
      await page.getByText("本机没有开通短信服务").waitFor();
      await app.screenshot("no-sms");
      await button(page, "改用账号密码").click();
    });

    const second = await test.step("the code sets a new password, and is replaced", async () => {
      await button(page, "忘记密码").click();
      await recover(page, "AAAA-BBBB");
      await refused(page, /恢复码/);
      await app.screenshot("forgot");
      await recover(page, first);
      const code = await shownCode(page);
      expect(code).not.toBe(first);
      await app.screenshot("recovered");
      await button(page, "我已保存").click();
      await expect(field(page, "用户名")).toHaveValue(USER.name);

      await logIn(page);
      await refused(page, /密码/);
      await app.screenshot("wrong-password");
      await logIn(page, RECOVERED);
      await greeting(page, "王小明").waitFor();
      return code;
    });

    await test.step("settings change the password and the code", async () => {
      await accountMenu(page, "设置");
      await page.getByRole("link", { name: "账号与安全" }).click();
      await button(page, "修改密码").waitFor();
      await app.screenshot("security");
      await button(page, "修改密码").click();
      const form = dialog(page, "修改密码");
      await field(form, "当前密码").fill(USER.password);
      await fillNewPassword(page, CHANGED.password);
      await button(form, "修改密码").click();
      await refused(page, /密码/);
      await app.screenshot("change-password");
      await field(form, "当前密码").fill(RECOVERED.password);
      await submit(form, "修改密码");
      await expect(page.getByRole("button", { name: "修改密码" })).toBeFocused();

      await button(page, "生成新的恢复码").click();
      await field(page, "密码").fill(CHANGED.password);
      await button(page, "生成").click();
      expect(await shownCode(page)).not.toBe(second);
      await button(page, "我已保存").click();
    });

    await test.step("an unpackaged build forgets the login, and old codes are void", async () => {
      await app.restart();
      await openLogin(page);
      await button(page, "忘记密码").click();
      await recover(page, second);
      await refused(page, /恢复码/);
      await button(page, "取消").click();
      await logIn(page, CHANGED);
      await greeting(page, "王小明").waitFor();
    });
  });
});

test.describe("in a packaged build", () => {
  test.use({ packaged: true });

  test("the login outlives a restart, and 记住密码 a logout", async ({ app, page }) => {
    await openLogin(page);
    await remember(page).check();
    await createAccount(page);
    await app.restart();
    await greeting(page, USER.name).waitFor();

    await test.step("the password is used without being shown", async () => {
      await signOut(page);
      await app.restart();
      await openLogin(page);
      await expect(field(page, "用户名")).toHaveValue(USER.name);
      await expect(field(page, "密码")).toHaveValue("");
      await expect(remember(page)).toBeChecked();
      await app.screenshot("remembered");
      await button(page, "登录").click();
      await signOut(page);
    });

    await test.step("only an unticked login that succeeds clears it", async () => {
      await openLogin(page);
      await remember(page).uncheck();
      await logIn(page, CHANGED);
      await refused(page, /密码/);
      await page.reload();
      await expect(field(page, "用户名")).toHaveValue(USER.name);
      await remember(page).uncheck();
      await logIn(page);
      await signOut(page);
      await openLogin(page);
      await expect(field(page, "用户名")).toHaveValue("");
    });
  });

  test.describe("with no keyring", () => {
    test.use({ keyring: false });

    test("nothing is remembered, and the page says why", async ({ app, page }) => {
      await openLogin(page);
      await expect(remember(page)).toBeDisabled();
      await page.getByText("系统钥匙串不可用").waitFor();
      await createAccount(page);
      await app.restart();
      await openLogin(page);
      await expect(field(page, "用户名")).toHaveValue("");
    });
  });
});
