// A pupil and their school's server: both logins, a closed module, and a day without the network.

import { expect } from "@playwright/test";
import { test } from "../support/browser.ts";
import {
  answered,
  button,
  chooseServer,
  composer,
  dialog,
  field,
  greeting,
  introduce,
  logIn,
  openCode,
  openLogin,
  send,
  setUpCode,
  signOut,
  signOutWithoutSaving,
} from "../support/steps.ts";
import { HONG, HONG_NAME, joinSchool, refused } from "./people.ts";

test("a pupil signs in by SMS and by password", async ({ app, page, school, sms, deadUrl }) => {
  await school.addUser(HONG);

  await test.step("an address where nothing answers changes nothing", async () => {
    await openLogin(page);
    await button(page, "更换服务器").click();
    await field(page, "服务器地址").fill(new URL(deadUrl).origin);
    await button(page, "连接").click();
    await refused(page, /没有找到/);
    await app.screenshot("wrong-address");
    await button(page, "取消").click();
    await expect(page.getByRole("region", { name: "服务器" })).toContainText("本机");
    await chooseServer(page, ` ${new URL(school.address).host}/ `);
  });

  await test.step("a forgotten password leads to the SMS tab", async () => {
    await button(page, "忘记密码").click();
    await page.getByText("请找老师或管理员重设密码").waitFor();
    await app.screenshot("forgot");
    await button(page, "改用短信验证码").click();
    await field(page, "手机号").fill(HONG.phone);
    await button(page, "获取验证码").click();
    await page.getByText("5 分钟内有效").waitFor();
    await app.screenshot("code-sent");
  });

  await test.step("only the code that was sent signs in", async () => {
    const code = sms.codeFor(HONG.phone);
    await field(page, "验证码").fill(code === "000000" ? "111111" : "000000");
    await button(page, "登录").click();
    await refused(page, /验证码/);
    await field(page, "验证码").fill(code);
    await button(page, "登录").click();
    await dialog(page, "欢迎来到 Makelore").getByText("老师可以查看").waitFor();
    await app.screenshot("welcome");
    await introduce(page, HONG_NAME);
  });

  await test.step("the server stays chosen, and the password works too", async () => {
    await signOut(page);
    await school.restart({});
    await app.restart();
    await openLogin(page);
    await page.getByRole("tab", { name: "短信验证码" }).click();
    await page.getByText("这个服务器还没有开通短信服务").waitFor();
    await button(page, "改用账号密码").click();
    await logIn(page, HONG);
    await greeting(page, HONG_NAME).waitFor();
  });

  await test.step("a password that the teacher resets ends the session, with a reason", async () => {
    await school.user(["password", HONG.name], "lao-shi-gei-de");
    await page.reload();
    await expect(page.getByRole("status").filter({ hasText: "重新登录" })).toBeVisible();
    await app.screenshot("session-ended");
  });
});

test("plain HTTP beyond this computer is warned of", async ({
  app,
  page,
  computer,
  school,
  httpProxy,
}) => {
  const warning = page.getByText("连接没有加密");
  computer.setEnv({ HTTP_PROXY: httpProxy.url, HTTPS_PROXY: httpProxy.url });
  await app.restart();
  await openLogin(page);
  await chooseServer(page, school.address);
  await expect(warning).toBeHidden();
  await chooseServer(page, httpProxy.route("school.test", school.address));
  await warning.waitFor();
  await app.screenshot("plain-http");
  await button(page, "更换服务器").click();
  await button(page, school.address).waitFor();
  await app.screenshot("choose-server");
});

test("a closed module is greyed, and its address leads to the launcher", async ({
  app,
  page,
  school,
}) => {
  const closed = page.getByText("管理员已关闭此模块");
  await joinSchool(page, school);
  await openCode(page);
  await page.getByText("从第一个项目开始").waitFor();

  await test.step("it closes under someone who is in it", async () => {
    await school.user(["set", HONG.name, "--close", "code"]);
    await page.clock.setFixedTime(Date.now() + 3_600_000);
    // The app asks the server again only when someone is really there.
    await page.keyboard.press("Shift");
    await closed.waitFor();
    await app.screenshot("closed");
    await expect(page.getByRole("link")).toHaveText([
      /Makelore Canvas/,
      /Makelore Robot/,
      /Makelore Learning/,
    ]);
  });

  await page.evaluate(() => location.assign("#/code"));
  await expect(page).toHaveURL(/#\/$/);

  await school.user(["set", HONG.name, "--open", "code"]);
  await page.reload();
  await openCode(page);
  await page.getByText("从第一个项目开始").waitFor();
});

test.describe("in a packaged build", () => {
  test.use({ packaged: true });

  test("Code goes on while the server is away", async ({ app, page, school, model }) => {
    const offline = page.getByRole("status", { name: "离线" });
    await joinSchool(page, school);
    await openCode(page);
    await setUpCode(page, model.baseUrl);

    await school.stop();
    await app.restart();
    await greeting(page, HONG_NAME).waitFor();
    await offline.waitFor();
    await app.screenshot("offline-launcher");
    await openCode(page);
    model.script([{ steps: [{ text: "没有服务器也能聊。" }] }]);
    await send(page, "还能用吗？");
    await answered(page, "没有服务器也能聊。");
    await button(offline, "重试").click();
    await page
      .getByRole("region", { name: "通知" })
      .getByText(/连不上|无法连接/)
      .waitFor();
    await app.screenshot("offline-code");

    await school.restart();
    // The app may find the server again by itself, and take the button away.
    await expect(async () => {
      await offline.getByRole("button").evaluateAll((all: HTMLElement[]) => all[0]?.click());
      expect(await offline.count()).toBe(0);
    }).toPass();
    await composer(page).waitFor();

    await signOutWithoutSaving(page);
    await school.stop();
    await openLogin(page);
    await refused(page, /连不上|无法连接/);
    await app.screenshot("login-unreachable");
  });
});
