// From an empty server to a class that codes, and a teacher who sees what it did.

import { globSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { PRINCIPAL } from "../support/school.ts";
import {
  accountMenu,
  addVendor,
  answered,
  button,
  chooseServer,
  dialog,
  field,
  introduce,
  logIn,
  openCode,
  openLogin,
  PROJECT,
  restoreFromSchool,
  saveToSchool,
  send,
  startCoding,
  submit,
  timeline,
} from "../support/steps.ts";
import { unzip } from "../support/zip.ts";
import { gbk, test } from "./console.ts";

const CLASS = "七年级1班";
const STUDENTS = Array.from({ length: 40 }, (_, index) => ({
  name: `${"赵钱孙李周吴郑王"[index % 8]}${["子涵", "雨桐", "浩然", "欣怡", "一诺"][index % 5]}`,
  username: `0701${String(index + 1).padStart(2, "0")}`,
}));
const STUDENT = { name: "赵子涵", username: "070101" };
const LISTED = `${STUDENT.name}（${STUDENT.username}）`;
const OUTSIDER = { name: "隔壁班的同学", password: "ge-bi-ban-2026", class: "七年级2班" };
const WISH = "做一个贪吃蛇游戏";
const MARKUP = "<b>圆</b>和**方**怎么画？";
const ANSWER = "贪吃蛇做好了，用方向键就能玩。";
const GAME = "<!doctype html><title>贪吃蛇</title>";

/** As Excel saves it on a Chinese Windows. Lines 7 and 8 are spoilt, and the last is nobody. */
function roster(): Buffer {
  const people = STUDENTS.map(({ name, username }, index) =>
    [index + 1, name, username, "", ""].join(),
  );
  const lines = [
    "2026 学年七年级1班花名册,,,,",
    ",,,,",
    "序号,姓名,学号,联系电话,身份",
    ...people.with(3, "4,李欣怡,070104,1.38E+10,").with(4, "5,周一诺,070101,,"),
    ",,,,",
    ",陈老师,chenlaoshi,13900000000,教师",
    ",合计40人,,,",
  ];
  return gbk(lines.join("\r\n"));
}

function pagesIn(folder: string): string[] {
  const paths = globSync("**/index.html", { cwd: folder });
  return paths.map((path) => readFileSync(join(folder, path), "utf8"));
}

test("a class is imported, codes until its points run out, and is seen by its teacher", async ({
  app,
  page,
  desk,
  school,
  vendor,
  computer,
}) => {
  test.slow();
  const web = desk.page;
  await school.addUser(PRINCIPAL);

  await test.step("the administrator signs in on plain http, and adds a key", async () => {
    await web.goto(desk.address);
    expect(await web.evaluate(() => isSecureContext)).toBe(false);
    await field(web, "用户名").waitFor();
    await desk.screenshot("sign-in");
    await logIn(web, PRINCIPAL);
    await expect(field(web, "服务器地址")).toHaveText(desk.address);
    await desk.screenshot("first-steps");
    await button(web, "添加密钥").click();
    await button(web, "保存密钥").waitFor();
    await desk.screenshot("no-key");
    await addVendor(web, { url: vendor.dashScopeUrl, key: vendor.key });
    await desk.screenshot("services");
  });

  const passwords =
    await test.step("a GBK roster is corrected in place, and imported", async () => {
      await button(web, "下一步：导入名单").click();
      await button(web, "选择文件").waitFor();
      await desk.screenshot("choose-roster");
      await field(web, "名单文件").setInputFiles({
        name: "花名册.csv",
        mimeType: "text/csv",
        buffer: roster(),
      });
      await web.getByText("39 人可以导入，3 行需要修改").waitFor();
      await expect(desk.rows("名单预览")).toContainText([
        "手机号被表格软件改成了",
        "用户名和第 4 行重复了",
        "缺少学号",
      ]);
      await desk.screenshot("roster-problems");

      await field(web, "第 7 行的手机号").fill("13800000004");
      await field(web, "第 8 行的用户名").fill("070105");
      await button(web, "不导入第 46 行").click();
      await field(web, "没有写班级的人放进").fill(CLASS);
      await web.keyboard.press("Tab");
      await web.getByText("有问题的行都处理好了").waitFor();
      await expect(web.getByRole("button", { name: "导入 41 人" })).toBeEnabled();
      await desk.screenshot("roster-corrected");
      await button(web, "导入 41 人").click();
      return desk.passwords(41);
    });

  await test.step("the first passwords are not let go before they are exported", async () => {
    expect([...passwords.keys()]).toEqual([
      ...STUDENTS.map(({ username }) => username),
      "chenlaoshi",
    ]);
    await desk.screenshot("first-passwords");
    await web.goBack();
    await button(web, "完成").click();
    await desk.confirm("取消");
    const sheet = unzip(computer, (await desk.download("导出表格")).bytes);
    const texts = readFileSync(join(sheet, "xl", "sharedStrings.xml"), "utf8");
    for (const text of [...passwords].flat()) expect(texts).toContain(`<t>${text}</t>`);
    await submit(dialog(web, "初始密码"), "完成");
  });

  await test.step("the class gets an allowance", async () => {
    await desk.open("概览");
    await expect(web.getByRole("img", { name: "已完成" })).toHaveCount(2);
    await desk.screenshot("steps-done");
    await desk.open("班级");
    await button(web, CLASS).click();
    await field(web, "每人额度").fill("１０");
    await desk.screenshot("class-allowance");
    await submit(dialog(web, CLASS), "保存");
    await expect(desk.rows("班级")).toHaveText([/40 人.*10 点/]);
    await accountMenu(web, "退出登录");
  });

  const enter = async () => {
    await openLogin(page);
    await chooseServer(page, school.address);
    await logIn(page, { name: STUDENT.username, password: passwords.get(STUDENT.username) ?? "" });
  };

  await test.step("a student codes through the gateway, and is told when the points run out", async () => {
    await enter();
    await introduce(page, STUDENT.name);
    await openCode(page);
    await startCoding(page);
    // At the default prices these cost 3.4 and 6.6 points.
    vendor.script([
      {
        when: WISH,
        steps: [{ tool: "write", args: { path: "index.html", content: GAME } }],
        usage: { input: 2000, output: 3000 },
      },
      { when: WISH, steps: [{ text: ANSWER }], usage: { input: 3000, output: 6000 } },
    ]);
    await send(page, WISH);
    await answered(page, ANSWER);
    const paidFor = (await vendor.requests()).length;
    await send(page, "再加一个计分板");
    await answered(page, "设计点不够了。请让老师联系管理员增加额度");
    expect(await vendor.requests()).toHaveLength(paidFor);
    await expect(field(page, "消息")).toHaveValue("再加一个计分板");
    await app.screenshot("out-of-points");
  });

  await test.step("the project is saved, and restored on a computer that was wiped", async () => {
    await saveToSchool(page);
    const admin = await school.signIn(PRINCIPAL);
    await expect
      .poll(() => admin.ask("GET", "/api/observations"))
      .toMatchObject({ items: [{ questions: 2 }] });
    await app.quit();
    for (const folder of [computer.dataDir, computer.projectsDir])
      rmSync(folder, { recursive: true });
    await app.start();
    await enter();
    await openCode(page);
    await restoreFromSchool(page);
    await page.getByRole("link", { name: "贪吃蛇" }).first().click();
    await timeline(page).getByText(ANSWER).waitFor();
    expect(pagesIn(computer.projectsDir)).toEqual([GAME]);
    await app.screenshot("restored");
  });

  await test.step("a student of another class works too", async () => {
    await school.addUser(OUTSIDER);
    const outsider = await school.signIn(OUTSIDER);
    const messages = [{ fromUser: true, text: MARKUP }];
    const observations = [
      { conversationId: "circle", projectName: "画板", title: "画圆", messages },
    ];
    await outsider.ask("PUT", "/api/profile", { observations });
    const spoken = await outsider.fetch("POST", "/api/speech/syntheses?module=code", {
      text: "你好",
    });
    expect(spoken.status).toBe(200);
  });

  await test.step("the teacher sees the usage of their own class only", async () => {
    await logIn(web, { name: "chenlaoshi", password: passwords.get("chenlaoshi") ?? "" });
    await expect(desk.sidebar().getByRole("link")).toHaveText([
      "概览",
      "成员",
      "班级",
      "用量",
      "问答记录",
      "保存的项目",
      "作品审核",
      "提示词博物馆",
      "学习项目",
    ]);
    await expect(web.getByRole("figure", { name: "用量图" })).toContainText("10 点 · 2 次");
    await desk.screenshot("teacher-overview");
    await desk.open("成员");
    await expect(desk.rows("成员")).toHaveCount(41);
    await expect(desk.rows("成员").first()).toContainText("10 / 10已用完");
    await button(web, `${STUDENT.name}的更多操作`).click();
    await expect(web.getByRole("menuitem")).toHaveText([
      "查看用量",
      "查看问答",
      "查看项目",
      "重置密码",
    ]);
    await desk.screenshot("teacher-people");
    await web.getByRole("menuitem", { name: "查看用量" }).click();
    await button(web, `不再只看${STUDENT.name}`).click();
    await expect(desk.rows("每个人的用量")).toHaveText([`${LISTED}102`]);
    await desk.screenshot("usage");
  });

  await test.step("and their questions, and downloads the project", async () => {
    await desk.open("问答记录");
    await expect(desk.rows("问答记录")).toContainText([STUDENT.name]);
    await expect(desk.rows("问答记录")).toHaveCount(1);
    await desk.screenshot("questions");
    await desk.rows("问答记录").getByRole("button").first().click();
    await expect(web.getByRole("dialog").getByRole("listitem")).toContainText([WISH, ANSWER]);
    await desk.screenshot("conversation");
    await submit(web.getByRole("dialog"), "关闭");

    await desk.open("保存的项目");
    const { name, bytes } = await desk.download("下载");
    await desk.screenshot("projects");
    expect(name).toBe(`${LISTED} - ${PROJECT}.zip`);
    expect(pagesIn(unzip(computer, bytes))).toEqual([GAME]);
  });

  await test.step("the administrator sees both classes, and can look at one", async () => {
    await accountMenu(web, "退出登录");
    await logIn(web, PRINCIPAL);
    await desk.open("用量");
    await expect(desk.rows("每个人的用量")).toContainText([STUDENT.name, OUTSIDER.name]);
    await desk.open("问答记录");
    await expect(desk.rows("问答记录")).toHaveCount(2);
    await desk.select("按班级筛选", OUTSIDER.class);
    await expect(desk.rows("问答记录")).toHaveText([/画圆/]);
    await button(web, "画圆").click();
    await expect(web.getByRole("dialog")).toContainText(MARKUP);
  });
});
