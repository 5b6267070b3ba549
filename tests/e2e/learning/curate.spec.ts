// A teacher publishes a project in the console; a pupil reads it, saves it and imports it into Code.

import { randomBytes } from "node:crypto";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, type Locator, type Page } from "@playwright/test";
import { contentsOf, type Files, SKETCH } from "../../host/support/files.ts";
import { entriesOf, gbk, LINK, onWindows, zipOf } from "../../host/support/zips.ts";
import { HONG, joinSchool, refused } from "../accounts/people.ts";
import { type Console, test } from "../school/console.ts";
import type { Pupil, School } from "../support/school.ts";
import { button, dialog, field, logIn, signIn, submit } from "../support/steps.ts";
import { ADMIN, downloadPanel, openLearning, openLesson, STARTER_DIR, STARTERS } from "./shelf.ts";

const TEACHER: Pupil = { name: "陈老师", password: "chen-lao-shi-2026", role: "teacher" };
const PICTURE = readFileSync(join(STARTER_DIR, STARTERS[0].folder, "cover.png"));
const STARTER_TITLES = STARTERS.map(({ title }) => title);

const TITLE = "会发光的花";
const SUMMARY = "用二十行代码画一朵花，再让它转起来。";
const README = [
  `# ${TITLE}`,
  SUMMARY,
  "![做好的样子](图片/成品.png)",
  "## 步骤",
  "1. 双击 `index.html`。\r\n2. 把 `花瓣` 改成 12，看看有什么变化。",
].join("\r\n\r\n");
const FILES = {
  "README.md": gbk(README),
  "index.html": "<canvas></canvas><script src=代码/花.js></script>",
  "代码/花.js": "const 花瓣 = 8;\n",
  "图片/成品.png": PICTURE,
};

/** As a Chinese Windows packs a folder. */
function packed(folder: string, files: Files): Buffer {
  const inside = Object.entries(files).map(([path, content]) => [
    `${folder}/${path}`.replaceAll("/", "\\"),
    content,
  ]);
  return zipOf(onWindows(Object.fromEntries(inside)));
}

function expectFiles(folder: string, files: Files): void {
  const hex = Object.entries(files).map(([path, content]) => [
    path,
    Buffer.from(content).toString("hex"),
  ]);
  const found = Object.entries(contentsOf(folder, "hex"));
  const own = found.filter(([path]) => !path.startsWith(".makelore/"));
  expect(Object.fromEntries(own)).toEqual(Object.fromEntries(hex));
}

async function openShelf(desk: Console, school: School): Promise<void> {
  await school.admin();
  await school.addUser(TEACHER);
  await desk.page.goto(desk.address);
  await logIn(desk.page, TEACHER);
  await desk.open("学习项目");
  await expect(desk.rows("学习项目")).toHaveCount(STARTERS.length);
}

/** Gives a way to list the titles that a new pupil sees. */
async function shownBy(school: School): Promise<() => Promise<string[]>> {
  await school.addUser(HONG);
  const read = await school.readerFor(HONG);
  return async () => {
    const { items } = await read<{ items: { title: string }[] }>("/api/learning/projects");
    return items.map(({ title }) => title);
  };
}

const row = (desk: Console, title: string) =>
  desk.rows("学习项目").filter({ has: desk.page.getByText(title, { exact: true }) });
const editorOf = (web: Page) => web.getByRole("dialog", { name: "编辑项目" });
const choose = (web: Page, name: string, buffer: Buffer) =>
  field(web, "ZIP 文件").setInputFiles({ name, mimeType: "application/zip", buffer });

async function upload(web: Page, name: string, archive: Buffer): Promise<void> {
  await button(web, "上传项目").click();
  await choose(web, name, archive);
  await editorOf(web).waitFor();
}

/** In bytes a second, or -1 for no limit. */
async function throttleOf(web: Page): Promise<(speed: number) => Promise<unknown>> {
  const session = await web.context().newCDPSession(web);
  await session.send("Network.enable");
  return (uploadThroughput) =>
    session.send("Network.emulateNetworkConditions", {
      offline: false,
      latency: 0,
      downloadThroughput: -1,
      uploadThroughput,
    });
}

async function expectLoaded(image: Locator): Promise<void> {
  await expect(image).toHaveJSProperty("naturalWidth", PICTURE.readUInt32BE(16));
}

test("a project goes from a teacher's ZIP to a pupil's Code", async ({
  app,
  page,
  desk,
  school,
  computer,
}) => {
  const web = desk.page;
  const editor = editorOf(web);
  const archive = packed("发光的花 第3版", FILES);
  await openShelf(desk, school);
  await expectLoaded(desk.rows("学习项目").first().locator("img"));
  await desk.screenshot("console-starters");

  await test.step("the ZIP's README fills in a draft", async () => {
    await button(web, "上传项目").click();
    await button(web, "选择文件").waitFor();
    await desk.screenshot("console-upload");
    await choose(web, "花.zip", archive);
    await expect(field(web, "标题")).toHaveValue(TITLE);
    await expect(field(web, "简介")).toHaveValue(SUMMARY);
    await expect(field(web, "项目说明")).toHaveValue(README.replaceAll("\r", ""));
    await expectLoaded(editor.getByRole("img", { name: "封面" }));
    await expectLoaded(editor.getByRole("img", { name: "做好的样子" }));
    await expect(editor).toContainText("4 个文件");
  });

  await test.step("the teacher adds details and publishes it", async () => {
    await editor.getByRole("radio", { name: "进阶" }).click();
    await field(web, "标签").fill("绘画，AI 课");
    await desk.screenshot("console-draft");
    await submit(editor, "保存并发布");
    await expect(desk.rows("学习项目").first()).toContainText(
      new RegExp(`${TITLE}.*进阶绘画 · AI 课.*已发布.*${TEACHER.name}`),
    );
    await desk.screenshot("console-published");
  });

  await test.step("a pupil finds it first, and reads it", async () => {
    await joinSchool(page, school);
    await openLearning(page);
    const card = page.getByRole("list", { name: "学习项目" }).getByRole("link").first();
    await expect(card.getByRole("heading")).toHaveText(TITLE);
    for (const text of [SUMMARY, "进阶", "AI 课"]) await expect(card).toContainText(text);
    await expectLoaded(card.locator("img"));
    await app.screenshot("catalog");
    await openLesson(page, TITLE);
    const article = page.getByRole("article", { name: "项目说明" });
    await expectLoaded(article.getByRole("img", { name: "做好的样子" }));
    await expect(article.getByRole("listitem")).toHaveCount(2);
    await app.screenshot("reading");
  });

  await test.step("what is saved is the teacher's ZIP", async () => {
    const path = join(computer.home, "我的 花.zip");
    await button(downloadPanel(page), "下载项目").click();
    await field(page, "保存到").fill(path);
    await app.screenshot("save");
    await submit(dialog(page, "下载项目"), "开始下载");
    await downloadPanel(page).getByText("已保存到电脑").waitFor();
    expect(readFileSync(path).equals(archive)).toBe(true);
    await app.screenshot("saved");
  });

  await test.step("it becomes a project in Code", async () => {
    await button(page, "导入到 Code").click();
    await field(page, "项目名称").fill("小红的花");
    await expect(page.getByRole("region", { name: "ZIP 里的内容" })).toContainText("4 个文件");
    const place = await field(page, "位置").inputValue();
    expect(dirname(place), "the pupil's own folder").toBe(computer.projectsDir);
    await app.screenshot("import");
    await submit(dialog(page, "从 ZIP 导入"), "导入");
    await expect(page).toHaveURL(/#\/code\/projects\//);
    await button(page.getByRole("main"), "新建智能体").waitFor();
    expectFiles(join(place, "小红的花"), FILES);
    await app.screenshot("in-code");
  });
});

test("an upload is refused, cancelled, cut off and tried again", async ({ desk, school }) => {
  const web = desk.page;
  const big = packed(TITLE, { ...FILES, "录像.bin": randomBytes(3 << 20) });
  const progress = web.getByRole("progressbar", { name: "正在上传" });
  const underWay = () => expect(progress).toHaveAttribute("aria-valuenow", /^0\.\d*[1-9]/);
  await openShelf(desk, school);
  const throttle = await throttleOf(web);

  await test.step("what is no ZIP, half of one or too large is explained", async () => {
    await school.restart({ limits: { learning_upload_mb: 4 } });
    await button(web, "上传项目").click();
    await choose(web, "作业.rar", Buffer.from("Rar!\x1a\x07"));
    await refused(web, /“作业.rar”不是 ZIP 文件/);
    await choose(web, "一半.zip", big.subarray(0, 100_000));
    await refused(web, /不是完整的 ZIP/);
    await desk.screenshot("upload-refused");
    await choose(web, "太大.zip", packed(TITLE, { "录像.bin": randomBytes(5 << 20) }));
    await refused(web, /超过了 4 MB/);
  });

  await test.step("it shows progress, and cancelling adds nothing", async () => {
    await throttle(50_000);
    await choose(web, "花.zip", big);
    await underWay();
    await desk.screenshot("uploading");
    const aborted = web.waitForEvent("requestfailed", (request) => request.method() === "PUT");
    await submit(dialog(web, "上传项目"), "取消");
    await aborted;
    expect(await (await school.admin()).ask("GET", ADMIN)).toHaveLength(STARTERS.length);
  });

  await test.step("after a cut, trying again makes one draft", async () => {
    await throttle(-1);
    await web.route(/\/archive\?/, (route) => route.fetch().then(() => route.abort()), {
      times: 1,
    });
    await button(web, "上传项目").click();
    await choose(web, "花.zip", big);
    await refused(web, /上传中断了/);
    await desk.screenshot("upload-cut");
    await button(web.getByRole("dialog"), "重试").click();
    await submit(editorOf(web), "返回列表");
    await expect(row(desk, TITLE)).toContainText("草稿");
    await expect(desk.rows("学习项目")).toHaveCount(STARTERS.length + 1);
  });
});

test("a bare ZIP is completed and replaced, and no one's words are lost", async ({
  desk,
  school,
}) => {
  const web = desk.page;
  const editor = editorOf(web);
  await openShelf(desk, school);
  const shown = await shownBy(school);

  await test.step("without a README it cannot be published", async () => {
    const link = { name: "捷径", content: "点灯.ino", mode: LINK };
    await upload(web, "点灯.zip", zipOf([...entriesOf({ "点灯.ino": SKETCH }), link]));
    await expect(field(web, "标题")).toHaveValue("点灯");
    await expect(web.getByRole("list", { name: "提醒" })).toContainText("不能导入 Code");
    await button(web, "保存并发布").click();
    await expect(editor.getByText("填好这一项才能发布。")).toHaveCount(2);
    await expect(field(web, "简介")).toBeFocused();
    await desk.screenshot("incomplete");
    expect(await shown()).toEqual(STARTER_TITLES);
  });

  await test.step("a new ZIP keeps what was typed, and offers its README", async () => {
    await field(web, "简介").fill("让一颗小灯闪起来。");
    await button(web, "更换 ZIP").click();
    await choose(web, "花.zip", packed(TITLE, FILES));
    await button(editor, "查看").click();
    const offer = web.getByRole("dialog", { name: "ZIP 里的 README" });
    await expect(offer).toContainText(SUMMARY);
    await desk.screenshot("readme-offered");
    await submit(offer, "采用这一份");
    await expect(field(web, "项目说明")).toHaveValue(README.replaceAll("\r", ""));
    await expect(field(web, "简介")).toHaveValue("让一颗小灯闪起来。");
    await expect(web.getByRole("list", { name: "提醒" })).toHaveCount(0);
  });

  await test.step("leaving with changes asks first", async () => {
    const cover = { name: "封面.png", mimeType: "image/png", buffer: PICTURE };
    await field(web, "图片文件").setInputFiles(cover);
    await expectLoaded(editor.getByRole("img", { name: "封面" }));
    await button(web, "返回列表").click();
    await web.getByText("修改还没有保存").waitFor();
    await desk.screenshot("unsaved");
    await desk.confirm("取消");
  });

  await test.step("a colleague's change is shown before it is replaced", async () => {
    const admin = await school.admin();
    const [draft] = await admin.ask<{ id: string }[]>("GET", ADMIN);
    const route = `${ADMIN}/${draft?.id}`;
    const theirs = { title: "点亮 LED", summary: "校长写的简介。", readme: "" };
    await admin.ask("PUT", route, { ...(await admin.ask<object>("GET", route)), ...theirs });
    await button(web, "保存并发布").click();
    await editor.getByText(theirs.summary).waitFor();
    await expect(field(web, "标题")).toHaveValue(theirs.title);
    await desk.screenshot("conflict");
    await submit(editor, "保存并发布");
    expect(await admin.ask("GET", route)).toMatchObject({
      title: theirs.title,
      summary: "让一颗小灯闪起来。",
      coverId: expect.any(String),
    });
    expect(await shown()).toEqual([theirs.title, ...STARTER_TITLES]);
  });

  await test.step("once saved, the new README shows the new ZIP's picture", async () => {
    await desk.menu("点亮 LED", "编辑");
    await expectLoaded(editor.getByRole("img", { name: "做好的样子" }));
  });
});

test("pupils see the teacher's order, and nothing withdrawn or deleted", async ({
  desk,
  school,
}) => {
  const web = desk.page;
  await openShelf(desk, school);
  const shown = await shownBy(school);
  for (const title of ["甲", "乙"]) {
    await upload(web, "课.zip", packed(title, { "README.md": `# ${title}\n\n照着做一遍。` }));
    await submit(editorOf(web), "返回列表");
  }

  await test.step("a draft shows once it is published", async () => {
    expect(await shown()).toEqual(STARTER_TITLES);
    await desk.menu("甲", "发布");
    await desk.menu("乙", "发布");
    await expect.poll(shown).toEqual(["乙", "甲", ...STARTER_TITLES]);
  });

  await test.step("dragging, the keyboard and the menu each move a row", async () => {
    await row(desk, "乙").dragTo(row(desk, "甲"));
    await expect.poll(shown).toEqual(["甲", "乙", ...STARTER_TITLES]);
    await web.getByRole("button", { name: "调整甲的顺序" }).focus();
    for (let step = 0; step <= STARTERS.length; step++) await web.keyboard.press("ArrowDown");
    await expect.poll(shown).toEqual(["乙", ...STARTER_TITLES, "甲"]);
    await desk.menu("乙", "移到最后");
    await expect.poll(shown).toEqual([...STARTER_TITLES, "甲", "乙"]);
    await expect(desk.rows("学习项目")).toContainText([...STARTER_TITLES, "甲", "乙"]);
  });

  await test.step("withdrawing keeps it, and deleting asks first", async () => {
    await desk.menu("甲", "撤下");
    await expect(row(desk, "甲")).toContainText("已撤下");
    await desk.menu("乙", "删除");
    await web.getByRole("alertdialog").waitFor();
    await desk.screenshot("delete");
    await desk.confirm("删除");
    await expect(desk.rows("学习项目")).toHaveCount(STARTERS.length + 1);
    expect(await shown()).toEqual(STARTER_TITLES);
    await web.reload();
    await expect(desk.rows("学习项目")).toContainText([...STARTER_TITLES, "已撤下"]);
    await desk.screenshot("withdrawn");
  });
});

test("新建项目 refuses an unsafe ZIP, and imports one from Windows", async ({
  app,
  page,
  computer,
}) => {
  const form = dialog(page, "从 ZIP 导入");
  const files = { "点灯.ino": SKETCH, "资料/接线 说明.txt": gbk("长脚接正极") };
  const litter = { "Thumbs.db": "?", "node_modules/a/index.js": "?" };
  async function offer(name: string, archive: Buffer): Promise<void> {
    const path = join(computer.home, name);
    writeFileSync(path, archive);
    await field(page, "ZIP 文件").fill(`"${path}"`);
    await button(form, "下一步").click();
  }
  await signIn(page, "创建账号");
  await button(page, "新建项目").click();
  await field(page, "项目名称").waitFor();
  await app.screenshot("new-project");
  await submit(dialog(page, "新建项目"), "从 ZIP 导入");

  await test.step("a path that leaves the folder stops it before anything is written", async () => {
    await offer("同学给的.zip", zipOf(onWindows({ "a.txt": "好", "..\\外面.txt": "坏" })));
    await refused(page, /“\.\.\/外面\.txt”指向项目文件夹以外/);
    await app.screenshot("zip-refused");
    expect(existsSync(computer.projectsDir) ? readdirSync(computer.projectsDir) : []).toEqual([]);
  });

  await test.step("GBK names are read, and every file keeps its bytes", async () => {
    await offer("作业(1).zip", packed("流水灯", { ...files, ...litter }));
    await expect(field(page, "项目名称")).toHaveValue("流水灯");
    await expect(page.getByRole("region", { name: "ZIP 里的内容" })).toContainText(
      /2 个文件.*node_modules 不会导入/,
    );
    await app.screenshot("zip-from-windows");
    await submit(form, "导入");
    await expect(page).toHaveURL(/#\/code\/projects\//);
    expectFiles(join(computer.projectsDir, "流水灯"), files);
  });

  await test.step("a name that is taken is explained, and can be changed", async () => {
    writeFileSync(join(computer.projectsDir, "流水灯", "点灯.ino"), "改过了");
    await page.getByRole("button", { name: "切换项目" }).click();
    await page.getByRole("menuitem", { name: "新建项目" }).click();
    await submit(dialog(page, "新建项目"), "从 ZIP 导入");
    await offer("作业(2).zip", packed("流水灯", files));
    await button(form, "导入").click();
    await refused(page, /已经存在/);
    await app.screenshot("zip-name-taken");
    await field(page, "项目名称").fill("流水灯 2");
    await submit(form, "导入");
    expectFiles(join(computer.projectsDir, "流水灯 2"), files);
    expectFiles(join(computer.projectsDir, "流水灯"), { ...files, "点灯.ino": "改过了" });
  });
});
