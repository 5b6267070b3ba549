// Every secret is typed once, used for real, and then looked for wherever it could have ended up.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, type Page } from "@playwright/test";
import { test } from "../support/browser.ts";
import { API_KEY } from "../support/fixtures.ts";
import { Haystack } from "../support/leaks.ts";
import { isAgentServer } from "../support/processes.ts";
import { writeConfig } from "../support/school.ts";
import {
  accountMenu,
  answered,
  button,
  chooseServer,
  createAccount,
  dialog,
  field,
  introduce,
  logIn,
  openCode,
  openLogin,
  send,
  setUpCode,
  signOutWithoutSaving,
  submit,
  USER,
} from "../support/steps.ts";
import { unzip } from "../support/zip.ts";

// None has a shape that the log would mask unasked.
const PUPIL = { name: "小红", password: "first.Marker-7c41", phone: "13800000001" };
const NEW_PASSWORD = "second.Marker-0be9";
const PROXY_LOGIN = { username: "lab", password: "proxy@Marker/52d8" };
const PASSPHRASE = "backup.Marker-e6a3";
/** No secret: it shows that the search reaches each kind of place. */
const CONTROL = "Control-Marker-93f0";

test.use({ packaged: true, proxyLogin: PROXY_LOGIN });

async function openSetting(page: Page, name: string): Promise<void> {
  await page.getByRole("navigation", { name: "设置" }).getByRole("link", { name }).click();
}

async function backToLogin(page: Page): Promise<void> {
  await signOutWithoutSaving(page);
  await openLogin(page);
}

test("no secret is in the bridge, the page, a log, a file or an export", async ({
  app,
  computer,
  httpProxy,
  model,
  page,
  school,
  sms,
}) => {
  const haystack = new Haystack();
  const signedIn = () => page.getByRole("button", { name: "账号：" }).waitFor();
  const address = httpProxy.route("school.test", school.address);
  const backup = join(computer.home, "备份.zip");
  await school.addUser(PUPIL);
  await app.quit();
  writeConfig(computer.serverDir, { sms });
  // Should the setting fail, the made-up names still go nowhere but to the double.
  const { url } = httpProxy;
  computer.setEnv({ MAKELORE_LOG: "trace", HTTP_PROXY: url, HTTPS_PROXY: url });
  haystack.listenTo(page);
  await app.start();

  await test.step("set a proxy that wants a password", async () => {
    await button(page, "设置").click();
    await openSetting(page, "网络");
    await page.getByText("手动设置", { exact: true }).click();
    await field(page, "代理地址").fill(url);
    await field(page, "代理用户名").fill(PROXY_LOGIN.username);
    await field(page, "代理密码").fill(PROXY_LOGIN.password);
    await button(page, "保存").click();
    await button(page, "放弃修改").waitFor({ state: "hidden" });
    await haystack.addPage(page);
    await page.getByRole("navigation", { name: "设置" }).getByText("返回").click();
  });

  await test.step("sign in to the school through it, remembering the password", async () => {
    await openLogin(page);
    await chooseServer(page, address);
    await page.getByRole("checkbox", { name: "记住密码" }).check();
    await logIn(page, PUPIL);
    await introduce(page, "王小红");
  });

  await test.step("an agent with a key prints its environment", async () => {
    await openCode(page);
    const baseUrl = httpProxy.route("models.test", model.baseUrl);
    await setUpCode(page, baseUrl);
    const steps = [{ tool: "bash", args: { command: "env" } }];
    model.script([{ steps }, { steps: [{ text: `看过了，暗号是 ${CONTROL}` }] }]);
    await send(page, "看看环境变量");
    await button(page, "允许").click();
    await answered(page, "看过了");
    haystack.addProcesses(app.processes().filter(isAgentServer));
    haystack.add("model", JSON.stringify((await model.requests()).map(({ body }) => body)));
    await page.evaluate((text) => localStorage.setItem("control", btoa(`:${text}`)), CONTROL);
    await haystack.addPage(page);
  });

  await test.step("change the password, and restart into the saved login", async () => {
    await accountMenu(page, "设置");
    await openSetting(page, "账号与安全");
    await button(page, "修改密码").click();
    await field(page, "当前密码").fill(PUPIL.password);
    await field(page, "新密码").fill(NEW_PASSWORD);
    await field(page, "确认新密码").fill(NEW_PASSWORD);
    await submit(dialog(page, "修改密码"), "修改密码");
    await haystack.addPage(page);
    await app.restart();
    await signedIn();
    haystack.addFolder("file", computer.dataDir);
  });

  await test.step("sign in with the remembered password, and with a code", async () => {
    await backToLogin(page);
    await expect(field(page, "用户名")).toHaveValue(PUPIL.name);
    await haystack.addPage(page);
    await button(page, "登录").click();
    await backToLogin(page);
    await page.getByRole("tab", { name: "短信验证码" }).click();
    await field(page, "手机号").fill(PUPIL.phone);
    await button(page, "获取验证码").click();
    await page.getByText("会收到一条短信").waitFor();
    await field(page, "验证码").fill(sms.codeFor(PUPIL.phone));
    await button(page, "登录").click();
    await backToLogin(page);
  });

  await test.step("this computer's administrator exports all there is", async () => {
    await chooseServer(page, null);
    await createAccount(page);
    await accountMenu(page, "设置");
    await openSetting(page, "存储与备份");
    await button(page, "创建备份").click();
    await field(page, "备份口令").fill(PASSPHRASE);
    await field(page, "再输一次").fill(PASSPHRASE);
    await field(page, "保存到").fill(backup);
    await button(page, "开始备份").click();
    await submit(dialog(page, "创建备份"), "完成");
    haystack.addFolder("backup", unzip(computer, readFileSync(backup)));

    await openSetting(page, "关于");
    const download = page.waitForEvent("download");
    await button(page, "导出诊断包").click();
    const diagnostics = readFileSync(await (await download).path());
    haystack.addFolder("diagnostics", unzip(computer, diagnostics));
    await haystack.addPage(page);
  });

  await app.quit();
  haystack.addFolder("file", computer.home);
  haystack.addFolder("school", school.dataDir);
  for (const { output } of [...computer.programs, ...school.computer.programs]) {
    haystack.add("output", output);
  }
  const kindsHolding = (text: string) => haystack.find(text).map((name) => name.split(" ")[0]);

  await test.step("the search finds what is there", () => {
    expect(kindsHolding(CONTROL)).toEqual(
      expect.arrayContaining(["stream", "storage", "page", "file"]),
    );
    expect(haystack.find(USER.name)).toContain("backup data/works-square/works.db");
    expect(kindsHolding("2.0.0")).toEqual(expect.arrayContaining(["reply", "diagnostics"]));
    expect(kindsHolding(computer.home)).toEqual(expect.arrayContaining(["process", "model"]));
  });

  await test.step("and each secret only where it was typed", () => {
    const tokens = [...new Set(httpProxy.traffic().match(/ws[ar]_\w+/g))];
    expect(new Set(tokens.map((token) => token.slice(0, 3)))).toEqual(new Set(["wsa", "wsr"]));
    const expected = {
      ...Object.fromEntries(tokens.map((token) => [token, []])),
      [PROXY_LOGIN.password]: ["request network.setProxy"],
      [PUPIL.password]: ["request account.login", "request account.changePassword"],
      [NEW_PASSWORD]: ["request account.changePassword"],
      [USER.password]: ["request account.createFirst"],
      [API_KEY]: ["request models.save"],
      [PASSPHRASE]: ["request backup.create"],
      [sms.account.accessKeySecret]: [
        "file works-square/works-square.toml",
        "file 应用 数据/works-square/works-square.toml",
        "school works-square.toml",
      ],
    };
    const found = Object.keys(expected).map((secret) => [secret, haystack.find(secret)]);
    expect(Object.fromEntries(found)).toEqual(expected);
  });
});
