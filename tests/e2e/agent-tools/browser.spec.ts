// A user plays with, types into and examines pages in the browser panel.

import { expect, type Page } from "@playwright/test";
import { type Site, startSite } from "../../doubles/site/index.ts";
import { draft, startConversation } from "../conversations/chat.ts";
import { test as base } from "../support/browser.ts";
import { isDevBrowser } from "../support/processes.ts";
import { button, field, setUpConversation, submit } from "../support/steps.ts";
import {
  expectDensity,
  expectShown,
  expectTitle,
  panelMenu,
  panelOf,
  pictureOf,
  webPage,
} from "./panel.ts";

const GAME = webPage(
  "小球",
  "sky",
  `<h1>用方向键移动小球</h1>
<div id="ball" style="position: absolute; top: 200px; left: 100px; padding: 24px; border-radius: 50%; background: #f26a3d"></div>
<div style="height: 3000px"></div>
<script>
  const held = new Set();
  const report = () => say("按着 " + ([...held].join("+") || "无"));
  onkeydown = (event) => { event.preventDefault(); held.add(event.code); report(); };
  onkeyup = (event) => { held.delete(event.code); report(); };
  onscroll = () => say("滚动到 " + Math.round(scrollY));
  ondblclick = (event) => say("双击 " + event.x + "," + event.y);
  oncontextmenu = (event) => { event.preventDefault(); say("右键"); };
  onmouseup = (event) => event.x < 0 && say("在外面松开");
</script>`,
);

/** Each control is a row 50 pixels high. */
const ROWS = { name: 100, level: 150, ask: 200, broken: 250, file: 300 };
const FORM = webPage(
  "报名表",
  "peach",
  `<h1>报名表</h1>
<style>${Object.entries(ROWS)
    .map(
      ([id, y]) =>
        `#${id} { position: absolute; left: 20px; top: ${y - 18}px; width: 220px; height: 36px; box-sizing: border-box; font: inherit; }`,
    )
    .join("\n")}</style>
<input id="name" placeholder="姓名" oninput="say((event.isComposing ? '拼写 ' : '姓名 ') + value)" oncompositionend="say('姓名 ' + value)" onkeydown="event.key === 'Enter' && (value += '已提交')">
<select id="level" onchange="say('难度 ' + value)">
  <option>简单<option disabled>普通<optgroup label="高手"><option>困难<option>地狱</optgroup>
</select>
<button id="ask" onclick="say('队名 ' + prompt('你们队叫什么？', '无名'))">起个队名</button>
<button id="broken" onclick="console.log('开始提交'); fetch('/scores'); sendScore()">提交</button>
<input id="file" type="file">
<script>
  let width = innerWidth;
  onresize = () => width !== innerWidth && say("宽 " + (width = innerWidth));
  addEventListener("touchstart", ({ target }) => say("触摸 " + target.id));
  localStorage.visits = Number(localStorage.visits ?? 0) + 1;
  if (location.search) say("第 " + localStorage.visits + " 次来");
</script>`,
);

const LOOPS = webPage(
  "死循环",
  "mint",
  `<script>
  onclick = () => { for (let n = 1; ; n++) alert("第 " + n + " 遍"); };
  onkeyup = ({ key }) => { while (key === "x"); say("松开 " + key); };
</script>`,
);

const test = base.extend<{ site: Site }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  site: async ({}, use) => {
    const site = await startSite({ "/game": GAME, "/报名": FORM, "/loops": LOOPS });
    await use(site);
    await site.close();
  },
});

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

async function go(page: Page, address: string): Promise<void> {
  await field(page, "网址").fill(address);
  await field(page, "网址").press("Enter");
}

/** Where in the window a point of the page is, if the page is `width` wide. */
async function at(page: Page, x: number, y: number, width?: number): Promise<[number, number]> {
  const box = await pictureOf(page).boundingBox();
  if (!box) throw new Error("No picture is shown");
  const scale = width ? box.width / width : 1;
  return [box.x + x * scale, box.y + y * scale];
}

test("pages can be played, filled in and examined, and come back after closing", async ({
  app,
  page,
  model,
  site,
  deadUrl,
}) => {
  await setUpConversation(page, model.baseUrl);
  const { keyboard, mouse } = page;
  const panel = panelOf(page);
  const press = async (row: keyof typeof ROWS) => mouse.click(...(await at(page, 100, ROWS[row])));
  const browsers = () => app.processes().filter(isDevBrowser).length;

  await test.step("a game gets keys, the pointer and the wheel", async () => {
    await keyboard.press("Control+b");
    await panel.getByText("还没有可以预览的网页").waitFor();
    expect(browsers()).toBe(0);
    await go(page, `${site.origin.replace("http://", "")}/game`);
    await expectShown(page, "小球", "sky");
    await expectDensity(page, 1);
    const [x, y] = await at(page, 300, 300);
    await mouse.click(x, y, { button: "right" });
    await expectTitle(page, "右键");
    await mouse.dblclick(x, y);
    await expectTitle(page, /^双击 (299|300),300$/);
    await mouse.down();
    await mouse.move(300, y);
    await mouse.up();
    await expectTitle(page, "在外面松开");

    for (const key of ["ArrowLeft", "Space", "Escape", "Tab"]) await keyboard.down(key);
    await expectTitle(page, "按着 ArrowLeft+Space+Escape+Tab");
    for (const key of ["Space", "Escape", "Tab"]) await keyboard.up(key);
    await expectTitle(page, "按着 ArrowLeft");
    await expect(panel.getByText("F6 离开")).toBeVisible();
    await app.screenshot("game");
    await keyboard.press("F6");
    await expect(panel.getByRole("button", { name: "控制台" })).toBeFocused();
    await expectTitle(page, "按着 无");
    await keyboard.up("ArrowLeft");
    await mouse.move(x, y);
    await mouse.wheel(0, 240);
    await expectTitle(page, "滚动到 240");
  });

  await test.step("Chinese is composed, copied and pasted", async () => {
    await go(page, `${site.origin}/报名`);
    await expectShown(page, "报名表", "peach");
    await press("name");
    await expect(field(page, "网页里的输入框")).toBeFocused();
    const ime = await page.context().newCDPSession(page);
    await ime.send("Input.imeSetComposition", { text: "xiao", selectionStart: 4, selectionEnd: 4 });
    await expectTitle(page, "拼写 xiao");
    await keyboard.insertText("小明");
    await field(page, "网页里的输入框").dispatchEvent("keydown", { key: "Enter", keyCode: 229 });
    await keyboard.type("A1");
    await expectTitle(page, "姓名 小明A1");
    await keyboard.press("Control+a");
    await keyboard.press("Control+c");
    await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe("小明A1");
    await keyboard.press("End");
    await keyboard.press("Control+v");
    await expectTitle(page, "姓名 小明A1小明A1");
  });

  await test.step("menus, dialogs and notices show over the page", async () => {
    await press("level");
    await expect(panel.getByRole("option")).toHaveText(["简单", "普通", "困难", "地狱"]);
    await app.screenshot("select");
    await panel.getByRole("option", { name: "地狱" }).click();
    await expectTitle(page, "难度 地狱");
    await press("level");
    await expect(panel.getByRole("listbox")).toBeFocused();
    await keyboard.press("ArrowUp");
    await keyboard.press("Enter");
    await expectTitle(page, "难度 困难");

    await press("ask");
    await expect(panel.getByRole("textbox", { name: "你们队叫什么？" })).toBeFocused();
    await keyboard.insertText("火箭队");
    await app.screenshot("dialog");
    await keyboard.press("Enter");
    await expectTitle(page, "队名 火箭队");
    await expect(panel.getByRole("application", { name: "网页" })).toBeFocused();

    await press("file");
    await field(page, "通知").getByRole("button", { name: "在独立窗口中打开" }).hover();
    await app.screenshot("notice");
    await field(page, "关闭通知").click();
  });

  await test.step("an error, a failed request and an element go to the composer", async () => {
    await button(panel, "网络").click();
    await button(panel, "刷新页面").click();
    const rows = panel.getByRole("listitem");
    await expect(rows).toContainText([/200.*报名/]);
    await expectShown(page, "报名表", "peach");
    await expectDensity(page, 1);
    await press("broken");
    await button(rows.filter({ hasText: /404.*scores/ }), "告诉智能体").click();
    await expect(draft(page)).toHaveValue(/GET .*\/scores → 404/);
    await app.screenshot("network");
    await draft(page).fill("");

    await button(panel, "控制台").click();
    await expect(rows).toContainText(["开始提交", "sendScore is not defined"]);
    await button(rows.filter({ hasText: "sendScore" }), "告诉智能体").click();
    await expect(draft(page)).toHaveValue(/控制台报错.*sendScore is not defined/s);
    await expect(draft(page)).toBeFocused();
    await button(panel, "选取元素，告诉智能体").click();
    await mouse.move(...(await at(page, 100, ROWS.ask)));
    await panel.getByText("button#ask").waitFor();
    await app.screenshot("console-and-picking");
    await press("ask");
    await expect(draft(page)).toHaveValue(/sendScore.*这个元素.*起个队名/s);
    await expect(panel.getByRole("alertdialog")).toBeHidden();
    expect(await model.requests()).toEqual([]);

    await panel.getByRole("radio", { name: "错误" }).click();
    await expect(rows.filter({ hasText: "开始提交" })).toHaveCount(0);
    await button(panel, "清空").click();
    await expect(rows).toHaveCount(0);
    await button(panel, "控制台").click();
  });

  await test.step("it takes other sizes, and outlives the conversation", async () => {
    await panel.getByRole("radio", { name: "手机" }).click();
    await expectTitle(page, "宽 390");
    await expect(pictureOf(page)).toHaveAttribute("width", "390");
    await mouse.click(...(await at(page, 100, ROWS.name, 390)));
    await expectTitle(page, "触摸 name");
    await app.screenshot("phone");
    await panel.getByRole("radio", { name: "电脑" }).click();
    await button(panel, "铺满页面").click();
    await expectTitle(page, "宽 1280");
    await expect(pictureOf(page)).toHaveAttribute("width", "1280");
    await app.screenshot("expanded");
    await startConversation(page);
    await button(panel, "铺满页面").waitFor();
    await expectTitle(page, "宽 1280");

    await panel.getByRole("radio", { name: "适应面板" }).click();
    const edge = panel.getByRole("separator", { name: "预览的宽度" });
    await edge.hover();
    await mouse.down();
    await mouse.move(1280 - 512, 300);
    await mouse.up();
    await expectTitle(page, "宽 511");
    await edge.press("ArrowLeft");
    await expectTitle(page, "宽 552");
  });

  await test.step("closing frees the browser, and the history survives", async () => {
    await button(panel, "收起预览").click();
    await expect(draft(page)).toBeFocused();
    await expect.poll(browsers).toBe(0);
    await button(page.getByRole("navigation"), "预览").click();
    await expectShown(page, /^(报名表|宽 552)$/, "peach");
    await expect(field(page, "网址")).toHaveValue(`${site.origin}/报名`);
    await button(panel, "后退").click();
    await expectShown(page, "小球", "sky");
    await go(page, `${site.origin}/报名?again`);
    await expectTitle(page, "第 4 次来");
  });

  await test.step("endless dialogs and endless loops can be stopped", async () => {
    // Chromium takes a while to end a script, and drops the keys that come meanwhile.
    const expectAlive = (key: string) =>
      expect(async () => {
        await field(page, "网页").press(key);
        expect(await panel.locator("header h2").innerText()).toBe(`松开 ${key}`);
      }).toPass();
    await go(page, `${site.origin}/loops`);
    await expectShown(page, "死循环", "mint");
    await press("name");
    await button(panel, "确定").click();
    await panel.getByText("第 2 遍").waitFor();
    await app.screenshot("endless-dialogs");
    await submit(panel.getByRole("alertdialog"), "停止脚本");
    await expectAlive("a");

    await keyboard.press("x");
    await button(panel, "告诉智能体").click();
    await expect(draft(page)).toHaveValue(/死循环/);
    await app.screenshot("stuck");
    await button(panel, "停止脚本").click();
    await expectAlive("b");
  });

  await test.step("a bad address says so, and the data can be cleared", async () => {
    await go(page, deadUrl);
    await panel.getByText("网页没能打开").waitFor();
    await app.screenshot("not-loaded");
    await panelMenu(page, "清除浏览数据");
    await submit(page.getByRole("alertdialog"), "清除");
    await button(panel, "预览项目").waitFor();
    await app.screenshot("empty");
    await go(page, `${site.origin}/报名?again`);
    await expectTitle(page, "第 1 次来");
  });
});
