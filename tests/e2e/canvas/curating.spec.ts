// A teacher stocks the prompt museum from the console, and students see only what is published.

import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, type Locator } from "@playwright/test";
import { draw } from "../../doubles/media/index.ts";
import { fillSlots, makePictures } from "../../host/support/canvas.ts";
import { type Console, gbk, test } from "../school/console.ts";
import { PRINCIPAL, type Pupil, type School } from "../support/school.ts";
import { button, dialog, field, logIn, submit } from "../support/steps.ts";
import { zipOnWindows } from "../support/zip.ts";

const TEACHER: Pupil = { name: "陈老师", password: "chen-lao-shi-2026", role: "teacher" };
const HONG: Pupil = { name: "小红", password: "xiao-hong-2026", class: "一班" };
const GANG: Pupil = { name: "小刚", password: "xiao-gang-2026", class: "一班" };
const STRANGER: Pupil = { name: "小丽", password: "xiao-li-2026", class: "二班" };

/** Signs the teacher of 一班 in, and gives a way to list what the school has added for 小红 to see. */
async function openMuseum(desk: Console, school: School): Promise<() => Promise<string[]>> {
  const admin = await school.admin();
  await school.addUser(HONG);
  await school.addUser(TEACHER);
  await admin.changePerson(TEACHER.name, { teaches: ["一班"] });
  await desk.page.goto(desk.address);
  await logIn(desk.page, TEACHER);
  await desk.open("提示词博物馆");
  const read = await school.readerFor(HONG);
  return async () => {
    type Cards = { items: { title: string; author: string; hasPicture: boolean }[] };
    const { items } = await read<Cards>("/api/museum/prompts");
    const added = items.filter(({ author }) => !author.startsWith("Makelore"));
    return added.map(({ title, hasPicture }) => title + (hasPicture ? "+图" : "")).sort();
  };
}

function row(desk: Console, title: string): Locator {
  return desk.rows("提示词").filter({ has: desk.page.getByText(title, { exact: true }) });
}

/** As from the file manager, which a script in the page cannot imitate for a folder. */
async function dropOn(zone: Locator, path: string): Promise<void> {
  await zone.hover();
  const { x = 0, y = 0 } = (await zone.boundingBox()) ?? {};
  const session = await zone.page().context().newCDPSession(zone.page());
  const data = { items: [], files: [path], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    await session.send("Input.dispatchDragEvent", { type, x: x + 20, y: y + 20, data });
  }
}

/** Leaves no list of suggestions open over the next field. */
async function type(desk: Console, values: Record<string, string>): Promise<void> {
  for (const [label, value] of Object.entries(values)) {
    await field(desk.page.getByRole("dialog"), label).fill(value);
    await desk.page.keyboard.press("Tab");
    await desk.page.getByRole("listbox").waitFor({ state: "hidden" });
  }
}

function writeFolder(folder: string, files: Record<string, string | Uint8Array>): string {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

test("a prompt shows only once it has its rights and is published", async ({ desk, school }) => {
  const web = desk.page;
  const shown = await openMuseum(desk, school);
  const title = "山谷的清晨";
  await expect(row(desk, "鲸背上的图书馆")).toContainText("已发布");
  await desk.screenshot("starter");

  await test.step("without its rights it is only a draft", async () => {
    await button(web, "添加提示词").click();
    await type(desk, { 标题: title, 提示词: "为地理课画一张山谷，太阳刚刚升起。", 作者: "陈老师" });
    await desk.select("场景", "课堂插图");
    const choose = (buffer: Buffer) =>
      field(web, "图片文件").setInputFiles({ name: "山谷.png", mimeType: "image/png", buffer });
    await choose(Buffer.from("not a picture"));
    await expect(web.getByRole("alert")).toContainText("打不开");
    await choose(await draw(1, [800, 600]));
    await web.getByRole("img", { name: "示例图片" }).waitFor();
    await button(web, "保存并发布").click();
    await expect(web.getByText("填好这一项才能发布。")).toHaveCount(3);
    await desk.screenshot("rights-missing");
    await submit(dialog(web, "添加提示词"), "保存");
    await expect(row(desk, title)).toContainText("还缺来源、许可证、素材授权");
    await desk.menu(title, "发布");
    await web.getByText("不能发布").waitFor();
    expect(await shown()).toEqual([]);
  });

  await test.step("someone else's change is merged with what was typed", async () => {
    await button(web, title).click();
    await type(desk, { 来源: "地理课", 许可证: "CC BY 4.0", 素材授权: "本人绘制" });
    const admin = await school.admin();
    const path = "/api/admin/museum/prompts";
    const { items } = await admin.ask<{ items: [{ id: string }] }>("GET", `${path}?status=draft`);
    await admin.ask("PUT", `${path}/${items[0].id}`, { ...items[0], style: "水彩" });
    await button(web, "保存并发布").click();
    await expect(web.getByRole("alert")).toContainText("别的改动");
    await expect(field(web, "风格")).toHaveValue("水彩");
    await expect(field(web, "来源")).toHaveValue("地理课");
    await submit(dialog(web, "编辑提示词"), "保存并发布");
    await expect(row(desk, title)).toContainText("已发布");
    expect(await shown()).toEqual([`${title}+图`]);
  });

  await test.step("it is found, withdrawn and deleted", async () => {
    await field(web, "搜索提示词").fill("地理 山谷");
    await expect(desk.rows("提示词")).toHaveCount(1);
    await desk.menu(title, "撤下");
    await expect(row(desk, title)).toContainText("已撤下");
    expect(await shown()).toEqual([]);
    await desk.menu(title, "删除");
    await desk.confirm("删除");
    await web.getByText("没有符合条件的提示词").waitFor();
  });

  await test.step("the log says who did what", async () => {
    await web.getByRole("button", { name: `账号： ${TEACHER.name}` }).click();
    await web.getByRole("menuitem", { name: "退出登录" }).click();
    await logIn(web, PRINCIPAL);
    await desk.open("操作日志");
    for (const verb of ["添加", "发布", "撤下", "删除"]) {
      const entry = desk.rows("操作日志").filter({ hasText: `${verb}提示词：“${title}”` });
      await expect(entry).toContainText(TEACHER.name);
    }
    await desk.screenshot("audit");
  });
});

test("a folder and a ZIP from Windows are imported, and reviewed together", async ({
  desk,
  school,
}) => {
  const web = desk.page;
  const shown = await openMuseum(desk, school);
  const { home } = school.computer;
  const importing = dialog(web, "导入提示词");
  const dusk = await draw(2, [800, 600], "jpeg");
  await button(web, "导入").click();
  const template = await desk.download("下载表格模板");
  expect([...template.bytes.subarray(0, 3)]).toEqual([0xef, 0xbb, 0xbf]);
  await desk.screenshot("import");

  await test.step("a folder, with the template as it came", async () => {
    const folder = writeFolder(join(home, "美术 课(1)"), {
      [template.name]: template.bytes,
      "风景/黄昏的山.txt": "为诗歌朗诵画一张背景：黄昏的群山，一层比一层淡。",
      "风景/黄昏的山.JPG": dusk,
      "教案.docx": "",
    });
    await field(web, "要导入的文件夹").setInputFiles(folder);
    await importing.getByText("导入了 2 条。").waitFor();
    await importing.getByText("没有读取：美术 课(1)/教案.docx").waitFor();
    await button(web, "继续导入").click();
    await dropOn(field(web, "拖入提示词"), folder);
    await importing.getByText("没有导入新的提示词。2 条已经有了").waitFor();
    await button(web, "继续导入").click();
  });

  await test.step("a ZIP in GBK, where a bad row costs only itself", async () => {
    const table = [
      "七年级美术作业",
      "标题,提示词,作者,图片",
      '春天的田野,"为春游画一张海报：田野,远山和太阳。",小刚,图片\\田野.png',
      "黄昏的山,为诗歌朗诵画一张背景：黄昏的群山，一层比一层淡。,,山.jpg",
      "雪夜,下雪的夜晚。,小丽,雪夜.png",
    ];
    const folder = writeFolder(join(home, "作业"), {
      "作业.csv": gbk(table.join("\r\n")),
      "图片/田野.png": await draw(4, [800, 600]),
      "图片/山.jpg": dusk,
    });
    zipOnWindows(folder, `${folder}.zip`);
    await field(web, "要导入的文件").setInputFiles(`${folder}.zip`);
    await importing.getByText("导入了 1 条。1 条已经有了").waitFor();
    await expect(desk.rows("导入时的问题")).toHaveText([/作业\.csv 第 5 行找不到图片“雪夜\.png”/]);
    await desk.screenshot("import-report");
    await submit(importing, "去审核");
    await expect(desk.rows("提示词")).toHaveCount(3);
    expect(await shown()).toEqual([]);
  });

  const selection = field(web, "选中的提示词");
  await test.step("publishing them all passes only the one with its rights", async () => {
    await web.getByRole("checkbox", { name: "全选" }).click();
    await expect(desk.rows("提示词").locator("img")).toHaveCount(2);
    await desk.screenshot("selected");
    await button(selection, "发布").click();
    await expect(desk.rows("没有完成的提示词")).toHaveText([/还缺/, /还缺/]);
    await desk.screenshot("refused");
    await submit(dialog(web, "有 2 条没有发布"), "知道了");
    expect(await shown()).toEqual(["窗台上的猫"]);
  });

  await test.step("the rest get the same rights, and keep their own", async () => {
    await expect(desk.rows("提示词")).toHaveCount(2);
    await button(selection, "补全授权信息").click();
    await type(desk, { 作者: "美术组", 来源: "七年级美术课", 素材授权: "作者本人已同意" });
    await desk.select("许可证", "仅限本校教学使用");
    await web.getByRole("checkbox", { name: "填好就发布这 2 条" }).click();
    await desk.screenshot("same-rights");
    await button(web, "保存并发布").click();
    await web.getByText("没有待审核的提示词").waitFor();
    expect(await shown()).toEqual(["春天的田野+图", "窗台上的猫", "黄昏的山+图"]);
    await button(web, "查看全部").click();
    await field(web, "搜索提示词").fill("小刚");
    await expect(desk.rows("提示词")).toHaveText([/春天的田野/]);
  });

  await test.step("several are deleted at once", async () => {
    await field(web, "搜索提示词").fill("");
    for (const title of ["窗台上的猫", "黄昏的山"]) {
      await web.getByRole("checkbox", { name: `选择${title}` }).click();
    }
    await button(selection, "删除").click();
    await desk.confirm("删除");
    await web.getByText("已删除 2 条").waitFor();
    expect(await shown()).toEqual(["春天的田野+图"]);
  });
});

test("a student's work is promoted by their own teacher", async ({ desk, school, vendor }) => {
  const web = desk.page;
  const shown = await openMuseum(desk, school);
  await fillSlots(await school.admin(), vendor);
  await school.addUser(GANG);
  await school.addUser(STRANGER);
  await makePictures(await school.signIn(GANG), "秋天的山", 4);
  await makePictures(await school.signIn(HONG), "家乡的日出", 1);
  await makePictures(await school.signIn(STRANGER), "别班的作品", 1);

  await button(web, "收录作品").click();
  const works = web.getByRole("list", { name: "作品" });
  await expect(works.locator("img")).toHaveCount(5);
  await expect(works).not.toContainText(STRANGER.name);
  await desk.screenshot("works");
  await desk.select("按班级筛选", "一班");
  await desk.select("按学生筛选", HONG.name);
  await expect(works.getByRole("listitem")).toHaveCount(1);
  await web.getByRole("button", { name: "家乡的日出 1 小红" }).click();

  const editing = dialog(web, "编辑提示词");
  await editing.getByText("发布前请先征得本人同意").waitFor();
  await expect(field(web, "作者")).toHaveValue(HONG.name);
  await expect(web.getByRole("textbox", { name: "提示词", exact: true })).toHaveValue(/一条河/);
  await web.getByRole("img", { name: "示例图片" }).waitFor();
  await desk.screenshot("promoted");
  expect(await shown()).toEqual([]);
  await type(desk, { 许可证: "仅限本校教学使用", 素材授权: "小红和家长已同意" });
  await submit(editing, "保存并发布");
  expect(await shown()).toEqual(["家乡的日出+图"]);
});
