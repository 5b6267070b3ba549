// A teacher reviews their class's works in the console, over plain HTTP.

import { expect } from "@playwright/test";
import type { Work } from "../../host/support/bridge.ts";
import { createWork, DETAILS, review, submitVersion } from "../../host/support/publish.ts";
import { HONG } from "../accounts/people.ts";
import { test } from "../school/console.ts";
import type { Pupil } from "../support/school.ts";
import { button, field, logIn } from "../support/steps.ts";
import { routeWorks } from "./works-port.ts";

const CLASS = "三年二班";
const TEACHER: Pupil = { name: "陈老师", password: HONG.password, role: "teacher" };
const OUTSIDER: Pupil = { name: "小刚", password: HONG.password, class: "三年一班" };

const game = (points: number) => ({
  "index.html": `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">
<body style="display: grid; place-content: center; height: 90vh; background: #dfe9f7">
<h1>得分：<span>0</span></h1>
<button>接住</button>
<script type="module" src="./src/main.js"></script>`,
  "src/main.js": `// <b>接住一颗星星</b>
const score = document.querySelector("span");
document.querySelector("button").onclick = () => {
  score.textContent = Number(score.textContent) + ${points};
};
`,
});

test("a work is played, read, approved, rejected, rolled back, withdrawn and deleted", async ({
  desk,
  school,
  httpProxy,
}) => {
  const { page } = desk;
  const listener = await routeWorks(school, httpProxy);
  const admin = await school.admin();
  for (const user of [{ ...HONG, class: CLASS }, OUTSIDER, TEACHER]) await school.addUser(user);
  await admin.changePerson(TEACHER.name, { teaches: [CLASS] });
  const [pupil, outsider] = [await school.signIn(HONG), await school.signIn(OUTSIDER)];
  const view = page.getByRole("dialog", { name: DETAILS.title, exact: true });
  const running = view.locator("iframe").contentFrame().locator("iframe").contentFrame();
  const versions = view.getByRole("list", { name: "版本" }).getByRole("button");
  const files = view.getByRole("navigation", { name: "源代码文件" }).getByRole("button");
  const pick = (name: string) => page.getByRole("radio", { name, exact: true }).click();

  await page.setContent(
    '<body style="margin: 0; font: 90px/220px serif; color: #f26a3d; background: #dfe9f7; width: 420px; text-align: center">★☆★',
  );
  const cover = await page.screenshot({ clip: { x: 0, y: 0, width: 420, height: 220 } });
  await submitVersion(outsider, await createWork(outsider, { title: "别班的作品" }), game(1));
  const clock = await createWork(pupil, { title: "番茄钟", kind: "app" }, cover);
  await submitVersion(pupil, clock, game(1));
  let work = await createWork(pupil, {}, cover);
  work = await submitVersion(pupil, work, game(1), { ...game(1), "草稿.txt": "以后再说" });
  const stored = () => pupil.ask<Work>("GET", `/api/projects/${work.id}`);
  const { pathname } = new URL(work.link ?? "");
  const live = async () => (await fetch(listener + pathname)).status;

  await page.goto(desk.address);
  await logIn(page, TEACHER);
  await desk.open("作品审核");

  await test.step("the class's works wait, and run before they are published", async () => {
    await expect(desk.rows("作品")).toHaveText(Array(2).fill(/xiaohong第 1 版待审核未发布/));
    await expect(desk.rows("作品").locator("img")).toHaveCount(2);
    await desk.screenshot("waiting");
    await button(page, `审核${DETAILS.title}`).click();
    await running.getByRole("button").click();
    await expect(running.getByRole("heading")).toHaveText("得分：1");
    await desk.screenshot("playing");
    const [tab] = await Promise.all([
      page.context().waitForEvent("page"),
      view.getByRole("link", { name: "在新标签页试玩" }).click(),
    ]);
    await expect(tab).toHaveTitle(DETAILS.title);
    await tab.close();
    await pick("手机");
    await expect.poll(() => running.locator("body").evaluate(() => innerWidth)).toBe(390);
    expect(await live()).toBe(404);
    const preview = (await view.locator("iframe").getAttribute("src")) ?? "";
    await button(view, "通过并发布").click();
    await expect(view.getByRole("img", { name: "链接的二维码" })).toBeVisible();
    await expect(view).toContainText(`http://works.test${pathname}`);
    expect(await live()).toBe(200);
    await expect(view.locator(":focus")).toBeVisible();
    await desk.screenshot("approved");
    // The verdict has ended the address at which it was running.
    await expect(view.getByRole("link", { name: "在新标签页试玩" })).not.toHaveAttribute(
      "href",
      preview,
    );
    await pick("源代码");
    await pick("试玩");
    await expect(running.getByRole("heading")).toHaveText("得分：0");
  });

  await test.step("a rejection needs a reason, which its author gets", async () => {
    await button(view, "审核下一个").click();
    await button(page, "退回修改").click();
    await button(page, "退回").click();
    await expect(page.getByRole("alert")).toContainText("请写下原因");
    await field(page, "退回的原因").fill("还不能<b>计时</b>");
    await desk.screenshot("rejecting");
    await button(page, "退回").click();
    await expect(page.getByRole("list", { name: "版本" })).toContainText(
      /已退回.*还不能<b>计时<\/b>/,
    );
    expect((await pupil.ask<Work>("GET", `/api/projects/${clock.id}`)).versions).toMatchObject([
      { status: "rejected", reason: "还不能<b>计时</b>" },
    ]);
    await button(page, "关闭").click();
    await page.getByText("没有等待审核的作品").waitFor();
  });

  await test.step("a verdict never goes to a version that came meanwhile", async () => {
    work = await submitVersion(pupil, work, game(2));
    await desk.select("按班级筛选", CLASS);
    await pick("全部作品");
    await button(page, `审核${DETAILS.title}`).click();
    await running.getByRole("button").waitFor();
    const build = { ...game(5), "彩蛋/第 #1 页.html": "<title>彩蛋</title>" };
    work = await submitVersion(pupil, work, build, { ...game(5), "图/星星.png": cover });
    await button(view, "通过并发布").click();
    await expect(view.getByRole("status").filter({ hasText: "刚刚变了" })).toBeVisible();
    await expect(versions).toHaveText([/3 版待审核/, /2 版已被新版本取代/, /1 版已发布/]);
    await desk.screenshot("race");
    await button(view, "查看第 3 版").click();
  });

  await test.step("a page that playing would not show is called out", async () => {
    const published = view.getByRole("region", { name: "发布的文件" });
    const [tab] = await Promise.all([
      page.context().waitForEvent("page"),
      published.getByRole("status").getByRole("link").click(),
    ]);
    await expect(tab).toHaveTitle("彩蛋");
    await tab.close();
    await published.getByText("发布的 3 个文件").click();
    await expect(published.getByRole("link", { name: "src/main.js" })).toBeVisible();
  });

  await test.step("its changes are shown as text", async () => {
    await pick("源代码");
    await expect(files).toHaveText(["main.js修改", "星星.png新增", "草稿.txt删除"]);
    const changes = view.getByRole("region", { name: "src/main.js" });
    await expect(changes).toContainText(/<b>接住一颗星星<\/b>.*−.*\+ 1;.*\+.*\+ 5;/);
    await expect(changes.locator("code span").first()).toBeVisible();
    await desk.screenshot("changes");
    await files.nth(1).click();
    await view.getByText("这个文件没法显示").waitFor();
    await files.nth(2).click();
    await view.getByText("以后再说").waitFor();
    await view.getByRole("checkbox", { name: "只看改动" }).click();
    await expect(files).toHaveCount(4);
  });

  await test.step("it is rolled back, withdrawn and deleted", async () => {
    await review(admin, work);
    await button(view, "通过并发布").click();
    await expect(versions.first()).toContainText("已发布");
    await versions.last().click();
    await button(view, "回滚到这一版").click();
    await expect(page.getByRole("alertdialog")).toContainText("第 3 版会被退回");
    await desk.confirm("上线");
    expect((await stored()).liveVersion).toBe(1);
    await expect(versions.first()).toContainText("已退回");

    // Its author withdraws it first, which must not keep a reviewer from barring it.
    await pupil.ask("PUT", `/api/projects/${work.id}/live`, { version: null, expected: 1 });
    await button(page, "关闭").click();
    await button(page, `查看${DETAILS.title}`).click();
    await expect(versions.last()).toContainText("已通过");
    await button(view, "撤下作品").click();
    await field(page, "撤下的原因").fill("用了别人的图片");
    await button(page, "撤下").click();
    await view.getByText("已撤下：用了别人的图片").waitFor();
    expect(await live()).toBe(404);
    await desk.screenshot("withdrawn");

    await button(view, "删除作品").click();
    await desk.confirm("删除");
    await expect(desk.rows("作品")).toHaveText([/番茄钟.*已退回/]);
  });
});
