// The console's other doors and pages.

import { expect, type Page } from "@playwright/test";
import { PRINCIPAL, type Pupil } from "../support/school.ts";
import {
  accountMenu,
  button,
  createAccount,
  dialog,
  field,
  logIn,
  openLogin,
  submit,
  USER,
} from "../support/steps.ts";
import { test } from "./console.ts";

const HONG = { name: "小红", password: "xiao-hong-2026", class: "一班" };
const TEACHER: Pupil = { name: "陈老师", password: "chen-lao-shi-2026", role: "teacher" };

async function drop(web: Page, bytes: Buffer): Promise<void> {
  const dataTransfer = await web.evaluateHandle(
    (content) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(content)], "名单.csv"));
      return transfer;
    },
    [...bytes],
  );
  await field(web, "拖入名单").dispatchEvent("drop", { dataTransfer });
}

test("the app opens the console signed in, with a link that works once", async ({
  page,
  desk,
  computer,
}) => {
  const web = desk.page;
  await openLogin(page);
  await createAccount(page);
  await accountMenu(page, "打开管理台");
  await expect.poll(() => computer.opened()).toHaveLength(1);
  const [link = ""] = computer.opened();

  await web.goto(link);
  await web.getByRole("button", { name: `账号： ${USER.name}` }).waitFor();
  expect(web.url()).not.toContain("ticket");
  await web.getByText("这个地址只在这台电脑上有效").waitFor();
  await desk.screenshot("from-the-app");

  // To the server an unknown access token is an expired one, so each round needs a refresh.
  for (const title of ["成员", "班级"]) {
    await web.evaluate(() => {
      for (const [key, value] of Object.entries(sessionStorage)) {
        sessionStorage.setItem(key, value.replace("wsa_", "wsa_0"));
      }
    });
    const refreshed = web.waitForResponse("**/api/auth/refresh");
    await web.reload();
    expect((await refreshed).status()).toBe(200);
    await desk.open(title);
  }

  await web.goto(link);
  await expect(web.getByRole("alert")).toContainText("这个链接已经失效了");
  await desk.screenshot("used-link");
});

test("an administrator looks after people, classes and tenants", async ({ desk, school }) => {
  const web = desk.page;
  await school.restart({ modules: { robot: false } });
  await school.addUser(PRINCIPAL);
  await school.addUser(HONG);
  await web.goto(desk.address);

  await test.step("a student is sent to the app", async () => {
    await logIn(web, { ...HONG, password: "not-her-password" });
    await expect(web.getByRole("alert")).toContainText("密码");
    await logIn(web, HONG);
    await web.getByText("管理台是给老师和管理员用的").waitFor();
    await desk.screenshot("student");
    await button(web, "换一个账号").click();
    await logIn(web, PRINCIPAL);
  });

  await test.step("copying works without a secure origin", async () => {
    await button(web, "复制地址").click();
    await button(web, "已复制").waitFor();
    await desk.open("成员");
    await field(web, "搜索成员").press("ControlOrMeta+v");
    await expect(field(web, "搜索成员")).toHaveValue(desk.address);
    await button(web, "清除筛选").click();
  });

  await test.step("the tenant has a name, a period and an allowance, and gains a neighbour", async () => {
    await desk.open("组织");
    await button(web, "修改").click();
    await field(web, "组织名称").fill("光明中学");
    await desk.select("额度周期", "每周重新计算");
    await field(web, "每名学生的额度").fill("五十");
    await button(web, "保存").click();
    await expect(web.getByRole("alert")).toContainText("数字");
    await field(web, "每名学生的额度").fill("50");
    await desk.screenshot("tenant");
    await submit(dialog(web, "名称和额度"), "保存");
    await expect(desk.sidebar()).toContainText("光明中学");

    await button(web, "新建组织").click();
    await field(web, "组织名称").fill("光明小学");
    await field(web, "管理员的用户名").fill("xiaoxue");
    await button(web, "新建").click();
    await desk.passwords(1);
    await submit(dialog(web, "初始密码"), "完成");
    await expect(desk.rows("其他组织")).toContainText(["光明小学"]);
    await desk.screenshot("tenants");
  });

  await test.step("the example roster imports as it is, when it is dropped", async () => {
    await desk.open("导入名单");
    await drop(web, Buffer.from("张三,李四"));
    await expect(web.getByRole("alert")).toContainText("没有找到表头");
    await drop(web, (await desk.download("下载示例")).bytes);
    await button(web, "导入 3 人").click();
    await desk.passwords(3);
    await button(web, "完成").click();
    await desk.confirm("仍然关闭");
    await expect(desk.rows("成员")).toHaveCount(5);
  });

  await test.step("a person's switches show what their class and the server set", async () => {
    await desk.open("班级");
    await desk.menu(HONG.class, "编辑");
    await field(web, "AI 绘画").getByRole("radio", { name: "关闭", exact: true }).click();
    await field(web, "全班额度").fill("500");
    await submit(dialog(web, HONG.class), "保存");
    await expect(desk.rows("班级").filter({ hasText: HONG.class })).toContainText("AI 绘画");
    await desk.screenshot("classes");

    await desk.open("成员");
    const hong = desk.rows("成员").filter({ hasText: HONG.name });
    await expect(hong).toContainText("AI 绘画、AI 机器");
    await button(web, HONG.name).click();
    await expect(web.getByRole("radio", { checked: true })).toHaveText([
      "默认（开通）",
      "跟随班级（关闭）",
      "默认（关闭）",
      "默认（开通）",
    ]);
    await expect(field(web, "个人额度")).toHaveAttribute("placeholder", "默认（50 点）");
    await field(web, "AI 绘画").getByRole("radio", { name: "开通", exact: true }).click();
    await field(web, "个人额度").fill("80");
    await desk.screenshot("person");
    await submit(dialog(web, HONG.name), "保存");
    await expect(hong).toContainText("一班AI 机器0 / 80");
  });

  await test.step("a teacher is added with a class, and a taken name keeps the form", async () => {
    await button(web, "添加成员").click();
    await field(web, "姓名").fill("刘老师");
    await field(web, "用户名").fill(HONG.name);
    await desk.select("角色", "教师");
    await web.getByRole("checkbox", { name: HONG.class }).click();
    await button(web, "添加").click();
    await expect(web.getByRole("alert")).toContainText("已经有人用了");
    await desk.screenshot("new-teacher");
    await field(web, "用户名").fill("liu");
    await button(web, "添加").click();
    const password = (await desk.passwords(1)).get("liu") ?? "";
    await desk.screenshot("one-password");
    await submit(dialog(web, "初始密码"), "完成");
    const classes = await (await school.signIn({ name: "liu", password })).ask(
      "GET",
      "/api/admin/departments",
    );
    expect(classes).toMatchObject([{ name: HONG.class }]);
  });

  await test.step("people are found, disabled and deleted", async () => {
    await desk.menu("张三", "停用");
    await desk.confirm("停用");
    await expect(desk.rows("成员").filter({ hasText: "张三" })).toContainText("已停用");
    await desk.screenshot("people");
    await desk.select("按角色筛选", "教师");
    await expect(desk.rows("成员")).toHaveText([/刘老师/, /王老师/]);
    await field(web, "搜索成员").fill("ＬＩＵ");
    await expect(desk.rows("成员")).toHaveCount(1);
    await desk.menu("刘老师", "删除");
    await desk.confirm("删除");
    await button(web, "清除筛选").click();
  });

  await test.step("a class's passwords are reset", async () => {
    await desk.select("按班级筛选", HONG.class);
    await button(web, "重置全班密码").click();
    await desk.confirm("重置全班密码");
    const password = (await desk.passwords(1)).get(HONG.name) ?? "";
    await submit(dialog(web, "初始密码"), "完成");
    await expect(school.signIn(HONG)).rejects.toThrow("wrongCredentials");
    await school.signIn({ ...HONG, password });
  });

  await test.step("the log has it all, a page at a time", async () => {
    const admin = await school.signIn(PRINCIPAL);
    for (let number = 1; number <= 45; number++) {
      await admin.ask("POST", "/api/admin/departments", { name: `社团 ${number}` });
    }
    await desk.open("操作日志");
    await expect(desk.rows("操作日志")).toHaveCount(50);
    await button(web, "显示更多").click();
    await expect(desk.rows("操作日志")).toContainText([
      "重置“小红”",
      "删除账号“liu”",
      "新建组织“光明小学”",
    ]);
    await desk.rows("操作日志").last().scrollIntoViewIfNeeded();
    await desk.screenshot("audit");
  });

  await test.step("a server that is down is said to be, and ends no session", async () => {
    await school.stop();
    await desk.open("保存的项目");
    await expect(web.getByRole("alert")).toContainText("连不上服务器");
    await school.restart();
    await button(web, "重试").click();
    await web.getByText("还没有保存的项目").waitFor();
    await desk.screenshot("empty");
  });

  await test.step("one's own password is changed", async () => {
    const password = "xin-de-mi-ma-2026";
    await accountMenu(web, "修改密码");
    await field(web, "当前密码").fill(PRINCIPAL.password);
    for (const label of ["新密码", "确认新密码"]) await field(web, label).fill(password);
    await submit(dialog(web, "修改密码"), "修改密码");
    await school.signIn({ ...PRINCIPAL, password });
  });
});

test("an import that is cut short loses no password, and can be finished", async ({
  desk,
  school,
}) => {
  const web = desk.page;
  await school.addUser(PRINCIPAL);
  await school.addUser(HONG);
  await web.goto(`${desk.address}/console/#/roster`);
  await logIn(web, PRINCIPAL);
  const newcomers = Array.from({ length: 22 }, (_, index) => `新生${index},`);
  const roster = Buffer.from(["姓名,手机号", "小红,", "小刚,123", ...newcomers].join("\n"));
  await drop(web, roster);
  await web.getByText("22 人可以导入，1 行需要修改，1 人已有账号").waitFor();
  await button(web, "不导入第 4 行").click();
  await button(web, "导入 21 人").waitFor();
  await button(web, "仍然导入第 4 行").click();

  await test.step("the network fails after the first batch", async () => {
    const { promise: seen, resolve: see } = Promise.withResolvers<void>();
    await web.route("**/api/admin/roster", async (route) => {
      const { dryRun, rows } = route.request().postDataJSON();
      if (dryRun || rows.length > 2) return route.continue();
      await seen;
      return route.abort();
    });
    await button(web, "导入 22 人").click();
    await web.getByText("20 / 22 人").waitFor({ timeout: 120_000 });
    await desk.screenshot("importing");
    see();
    await desk.passwords(20);
    await web.getByText("还有 2 人没有处理完").waitFor();
    await web.route("**/passwords/export", (route) => route.abort(), { times: 1 });
    await button(web, "导出表格").click();
    await button(web, "复制全部").waitFor();
    await desk.screenshot("interrupted");
  });

  await test.step("the passwords outlast the login, and are shown to nobody else", async () => {
    await school.addUser(TEACHER);
    await school.user(["password", PRINCIPAL.name], PRINCIPAL.password);
    // Coming back to the tab reads its data again. A click would race with reads still under way.
    await web.evaluate(() => dispatchEvent(new Event("visibilitychange")));
    await web.getByText("登录已经失效了").waitFor();
    await logIn(web, TEACHER);
    await accountMenu(web, "退出登录");
    await logIn(web, PRINCIPAL);
    await desk.passwords(20);
    await desk.download("导出表格");
    await submit(dialog(web, "初始密码"), "完成");
  });

  await test.step("the same file again adds only the rest, and keeps the bad row", async () => {
    await web.unrouteAll();
    await desk.open("导入名单");
    await drop(web, roster);
    await button(web, "导入 2 人").click();
    await desk.passwords(2);
    await button(web, "完成").click();
    await desk.confirm("仍然关闭");
    await field(web, "第 3 行的手机号").fill("");
    await button(web, "导入 1 人").click();
    expect([...(await desk.passwords(1)).keys()]).toEqual(["小刚"]);
  });
});
