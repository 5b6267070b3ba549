// From an empty server to a class at work: the console in Chromium, and a teacher's own window.

import { expect, mergeTests } from "@playwright/test";
import { Robot } from "../../doubles/robot/index.ts";
import { STARTERS } from "../../e2e/learning/shelf.ts";
import { routeWorks } from "../../e2e/publish/works-port.ts";
import { openRobot } from "../../e2e/robot/steps.ts";
import { atDesk, type Console, gbk } from "../../e2e/school/console.ts";
import { expectAccessible } from "../../e2e/support/accessibility.ts";
import { settle } from "../../e2e/support/in-page.ts";
import { PRINCIPAL } from "../../e2e/support/school.ts";
import {
  accountMenu,
  addVendor,
  button,
  chooseServer,
  dialog,
  field,
  introduce,
  logIn,
  openLogin,
  submit,
} from "../../e2e/support/steps.ts";
import { otaUrlOf, RobotAgent } from "../../host/support/robot.ts";
import { packageOf, uploadUpdate } from "../../host/support/updates.ts";
import { entriesOf, zipOf } from "../../host/support/zips.ts";
import { attend, filesOf, TASKS } from "./lesson.ts";
import { LAPTOP, MONITOR, test as onTour, overflow } from "./tour.ts";

const CLASS = "七年级1班";
const NAMES = "赵子涵 钱雨桐 孙浩然 李欣怡 周一诺 吴梓轩 郑可馨 王宇航 冯思远 陈若曦".split(" ");
const STUDENTS = NAMES.map((name, seat) => ({
  name,
  username: String(20260101 + seat),
  class: seat < 6 ? CLASS : "七年级2班",
}));
const TEACHER = { name: "陈老师", username: "chenlaoshi" };
const ROSTER = [
  "姓名,学号,班级,身份",
  ...STUDENTS.map((student) => Object.values(student).join()),
  `${TEACHER.name},${TEACHER.username},${CLASS},教师`,
].join("\r\n");

/** Each page's title, and a name for its pictures. */
const PAGES = {
  概览: "overview",
  成员: "people",
  班级: "classes",
  用量: "usage",
  问答记录: "questions",
  保存的项目: "projects",
  作品审核: "works",
  操作日志: "audit",
};

const test = mergeTests(onTour, atDesk);

/** As the tour's `look`, once the page has what it asked the server for. */
async function lookAt(desk: Console, name: string): Promise<void> {
  const { page } = desk;
  await expect(page.getByRole("status", { name: "正在加载" })).toHaveCount(0);
  for (const size of [MONITOR, LAPTOP]) {
    await page.setViewportSize(size);
    for (const frame of page.frames()) await frame.evaluate(settle);
    await desk.screenshot(`${name}-${size.width}`);
    expect.soft(await page.evaluate(overflow), `${name} overflows at ${size.width}`).toBe(0);
  }
  await expectAccessible(page, name);
}

test("a school is set up, has its first lesson, and looks at what came of it", async ({
  app,
  look,
  desk,
  school,
  vendor,
  computer,
  httpProxy,
}) => {
  const web = desk.page;
  const see = (name: string) => lookAt(desk, name);
  async function visit(pages: Record<string, string>, suffix = ""): Promise<void> {
    for (const [title, name] of Object.entries(pages)) {
      await desk.open(title);
      await see(name + suffix);
    }
  }
  /** Opens a dialog with that button, and closes it again. */
  async function peek(opener: string, name: string): Promise<void> {
    await button(web, opener).click();
    await web.getByRole("dialog").waitFor();
    await see(name);
    await web.keyboard.press("Escape");
    await web.getByRole("dialog").waitFor({ state: "hidden" });
  }

  await routeWorks(school, httpProxy);

  await test.step("an empty server has something to say on every page", async () => {
    await web.goto(desk.address);
    await web.getByText("这台服务器还没有管理员").waitFor();
    await see("no-administrator");
    await school.addUser(PRINCIPAL);
    await logIn(web, PRINCIPAL);
    await visit({ ...PAGES, 导入名单: "roster", 模型与服务: "services" }, "-empty");
    // What a browser's own bars leave of a laptop's screen.
    await web.setViewportSize({ ...LAPTOP, height: 600 });
    for (const link of await desk.sidebar().getByRole("link").all())
      await expect(link).toBeInViewport({ ratio: 1 });
    await web.setViewportSize(LAPTOP);
  });

  const passwords =
    await test.step("it gets a key, a roster, a name and an allowance", async () => {
      await addVendor(web, { url: vendor.dashScopeUrl, key: vendor.key });
      await see("services");
      await button(web, "下一步：导入名单").click();
      const roster = { name: "七年级花名册.csv", mimeType: "text/csv", buffer: gbk(ROSTER) };
      await field(web, "名单文件").setInputFiles(roster);
      const importing = button(web, `导入 ${STUDENTS.length + 1} 人`);
      await importing.waitFor();
      await see("roster");
      await importing.click();
      const first = await desk.passwords(STUDENTS.length + 1);
      await see("first-passwords");
      await desk.download("导出表格");
      await submit(dialog(web, "初始密码"), "完成");

      await desk.open("概览");
      await button(web, "设置额度").click();
      await field(web, "组织名称").fill("光明中学");
      await desk.select("额度周期", "每周重新计算");
      await field(web, "每名学生的额度").fill("300");
      await see("allowance");
      await submit(web.getByRole("dialog"), "保存");
      await expect(web.getByRole("img", { name: "已完成" })).toHaveCount(3);
      await see("ready");
      return first;
    });
  const loginOf = ({ username }: { username: string }) => ({
    name: username,
    password: passwords.get(username) ?? "",
  });

  await test.step("the administrator looks after the lab and the shelves", async () => {
    await visit({ 客户端: "clients-empty" });
    await peek("上传安装包", "update-upload");
    const admin = await school.signIn(PRINCIPAL);
    for (const ending of ["_x64-setup.exe", "_amd64.deb"] as const)
      await uploadUpdate(admin, packageOf("2.0.1", ending, 1 << 20));
    await web.reload();
    await desk.menu("Windows 2.0.1", "发布");
    await field(web, "更新说明").fill("预览打开得更快了。");
    await see("update-publish");
    await submit(dialog(web, "发布"), "发布");
    await desk.rows("安装包").getByText("已发布").waitFor();
    await see("clients");

    await visit({ 组织: "tenants", 插件: "plugins" });
    await peek("上传插件", "plugin-upload");
    await peek("开发数据 1.0.0", "plugin");
  });

  await test.step("a lesson fills the pages", async () => {
    for (const [seat, student] of STUDENTS.slice(0, TASKS.length).entries()) {
      const account = await school.signIn(loginOf(student));
      await attend(account, seat, vendor);
      await RobotAgent.create(account, { name: `${student.name.slice(1)}的伙伴` });
    }
    await visit(PAGES);
    await desk.open("成员");
    await peek("赵子涵", "person");
    await desk.open("班级");
    await expect(desk.rows("班级").first()).toContainText("143.4 / 不限");
    await peek(CLASS, "class");
  });

  await test.step("their teacher reads a talk, and publishes a work and a project", async () => {
    await accountMenu(web, "退出登录");
    await logIn(web, loginOf(TEACHER));
    await visit({ 概览: "teacher-overview" });
    await desk.open("问答记录");
    await peek(TASKS[0].question, "talk");

    await desk.open("概览");
    await web.getByText(`有 ${TASKS.length} 件作品在等待审核`).waitFor();
    await button(web, "去审核").click();
    await button(web, `审核${STARTERS[2]?.title}`).click();
    const review = web.getByRole("dialog");
    const running = review.locator("iframe").contentFrame().locator("iframe").contentFrame();
    await running.locator("canvas").first().waitFor();
    await see("review");
    await button(review, "通过并发布").click();
    await review.getByRole("img", { name: "链接的二维码" }).waitFor();
    await review.getByRole("radio", { name: "源代码" }).click();
    await review.getByRole("navigation", { name: "源代码文件" }).waitFor();
    await see("approved");
    await submit(review, "关闭");

    await visit({ 提示词博物馆: "museum" });
    await peek("添加提示词", "museum-add");
    await peek("导入", "museum-import");
    await peek("收录作品", "museum-works");

    await visit({ 学习项目: "learning" });
    await button(web, "上传项目").click();
    await web.getByText("最大 4 GB").waitFor();
    await see("learning-upload");
    const buffer = zipOf(entriesOf(filesOf(STARTERS[0])));
    await field(web, "ZIP 文件").setInputFiles({ name: "万花筒.zip", mimeType: "", buffer });
    await field(web, "标题").fill("第一课：会变色的万花筒");
    await see("learning-draft");
    await submit(dialog(web, "编辑项目"), "保存并发布");
  });

  await test.step("in the app, the teacher finds the console and lends a robot", async () => {
    using robot = new Robot(otaUrlOf(school));
    const teacher = await school.signIn(loginOf(TEACHER));
    await (await RobotAgent.create(teacher, { name: "科学课助教" })).adopt(robot);
    await openLogin(app);
    await chooseServer(app, school.address);
    await logIn(app, loginOf(TEACHER));
    await introduce(app, TEACHER.name);
    await app.getByRole("button", { name: "账号：" }).click();
    await look("app-menu");
    await app.getByRole("menuitem", { name: "打开管理台" }).click();
    await expect.poll(() => computer.opened()).toEqual([expect.stringContaining("/console/")]);

    await openRobot(app);
    await button(app, "设备操作").click();
    await app.getByRole("menuitem", { name: "借给学生" }).click();
    const borrower = app.getByRole("button", { name: "子涵的伙伴" });
    await borrower.waitFor();
    await look("app-lend");
    await borrower.click();
    await app.getByText("已借给赵子涵").waitFor();
    await look("app-lent");
  });
});
