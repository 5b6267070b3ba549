// The project's files beside a conversation, and what each turn did to them.

import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, type Locator } from "@playwright/test";
import { answered, button, PROJECT, send, setUpConversation, submit } from "../support/steps.ts";
import { draft, picture, test } from "./chat.ts";

const KEYWORD = "rgb(183, 65, 23)";
const PAGE = `<!doctype html>
<meta charset="utf-8">
<h1>贪吃蛇</h1>
<script>throw new Error("a project's page ran in the app");</script>
`;
const DRAWING = `<svg xmlns="http://www.w3.org/2000/svg" width="80" height="80" onload="throw new Error('ran')"/>`;
const GAME = Array.from(
  { length: 30 },
  (_, line) => `const step${line + 1} = ${line * 10};\n`,
).join("");

/** One second of silence. */
function sound(name: string) {
  const header =
    "52494646641f000057415645666d74201000000001000100401f0000401f00000100080064617461401f0000";
  return { name, buffer: Buffer.concat([Buffer.from(header, "hex"), Buffer.alloc(8000, 128)]) };
}

async function drop(target: Locator, ...files: { name: string; buffer: Buffer }[]): Promise<void> {
  const dataTransfer = await target.page().evaluateHandle(
    (dropped) => {
      const transfer = new DataTransfer();
      for (const { name, bytes } of dropped)
        transfer.items.add(new File([new Uint8Array(bytes)], name));
      return transfer;
    },
    files.map(({ name, buffer }) => ({ name, bytes: [...buffer] })),
  );
  await target.dispatchEvent("drop", { dataTransfer });
}

test("the panel follows the folder, previews it and takes pictures and sounds", async ({
  app,
  page,
  computer,
  model,
}) => {
  await setUpConversation(page, model.origin);
  const inProject = (path: string) => join(computer.projectsDir, PROJECT, path);
  const panel = page.getByRole("complementary", { name: "文件" });
  const preview = panel.getByRole("region", { name: "文件预览" });
  const row = (name: string) => panel.getByRole("treeitem", { name, exact: true });

  await test.step("files appear as they are written", async () => {
    await page.keyboard.press("Control+e");
    await panel.getByText("还没有文件").waitFor();
    await app.screenshot("empty");
    mkdirSync(inProject("素材"));
    writeFileSync(inProject("index.html"), PAGE);
    writeFileSync(inProject("素材/图标.svg"), DRAWING);
    writeFileSync(inProject("存档.bin"), Buffer.alloc(2048));
    await expect(panel.getByRole("treeitem")).toHaveText(["素材", "存档.bin", "index.html"]);
  });

  await test.step("pages and drawings do not run, and the keyboard reaches them", async () => {
    await row("素材").press("ArrowRight");
    await row("图标.svg").waitFor();
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
    await expect(preview.getByRole("img", { name: "图标.svg" })).toHaveJSProperty(
      "naturalWidth",
      80,
    );
    await row("存档.bin").click();
    await expect(preview).toContainText("这个文件（2 KB）不能在这里预览");
    await row("index.html").click();
    await expect(preview).toContainText("<h1>贪吃蛇</h1>");
    writeFileSync(inProject("index.html"), PAGE.replace("贪吃蛇", "贪吃龙"));
    await expect(preview).toContainText("<h1>贪吃龙</h1>");
    await expect(preview.getByText("throw", { exact: true })).toHaveCSS("color", KEYWORD);
    await app.screenshot("text");
    await button(preview, "放大查看").click();
    await expect(page.getByRole("dialog")).toContainText("<h1>贪吃龙</h1>");
    await app.screenshot("enlarged");
    await submit(page.getByRole("dialog"), "关闭");
  });

  await test.step("a file goes to the browser, the file manager or the draft", async () => {
    await button(preview, "在浏览器中打开").click();
    await expect
      .poll(() => computer.opened())
      .toEqual([pathToFileURL(inProject("index.html")).href]);
    await row("图标.svg").click({ button: "right" });
    await page.getByRole("menuitem", { name: "在文件夹中显示" }).click();
    await expect.poll(() => computer.opened().at(1)).toBe(inProject("素材"));
    await draft(page).fill("看看");
    await button(preview, "把路径放进输入框").click();
    await expect(draft(page)).toHaveValue("看看 @index.html ");
  });

  await test.step("pictures and sounds are copied in, and nothing else", async () => {
    await draft(page).fill("");
    const snake = picture("小蛇.png", 200);
    await drop(row("素材"), sound("吃.wav"));
    await expect(preview.getByLabel("吃.wav")).toHaveJSProperty("duration", 1);
    await app.screenshot("sound");
    await panel.getByLabel("图片或声音").setInputFiles(snake);
    await expect(preview.getByRole("img", { name: "小蛇.png" })).toHaveJSProperty(
      "naturalWidth",
      240,
    );
    await expect(draft(page)).toHaveValue("@素材/吃.wav @assets/小蛇.png ");
    expect(readFileSync(inProject("assets/小蛇.png"))).toEqual(snake.buffer);
    await app.screenshot("picture");

    await drop(panel, { name: "笔记.txt", buffer: Buffer.from("文字") }, picture("苹果.png", 9));
    await page.getByText("没能添加“笔记.txt”").waitFor();
    await expect(draft(page)).toHaveValue(/ @assets\/苹果\.png $/);
    expect(existsSync(inProject("assets/笔记.txt"))).toBe(false);
  });

  await test.step("an open folder can be deleted from under it", async () => {
    await preview.getByRole("img", { name: "苹果.png" }).waitFor();
    rmSync(inProject("assets"), { recursive: true });
    await expect(row("assets")).toBeHidden();
    await expect(preview).toBeHidden();
    await expect(row("index.html")).toBeVisible();
    await button(page, "文件").click();
    await expect(panel).toBeHidden();
  });
});

test("a turn's changes include a command's, and earlier content can be saved", async ({
  app,
  page,
  computer,
  model,
}) => {
  await setUpConversation(page, model.origin);
  const inProject = (path: string) => join(computer.projectsDir, PROJECT, path);
  writeFileSync(inProject("game.js"), GAME);
  writeFileSync(inProject("旧图.png"), picture("旧图.png", 1).buffer);
  const command = "sed -i -e 's/= 20;/= 25; \\/\\/ 快一点/' -e 27d game.js && rm 旧图.png";
  model.script([
    { steps: [{ tool: "write", args: { path: "index.html", content: PAGE } }] },
    { steps: [{ text: "页面写好了。" }] },
    { steps: [{ tool: "bash", args: { command } }] },
    { steps: [{ text: "速度调好了。" }] },
  ]);
  const bar = page.getByRole("button", { name: "本轮改动了" });
  await send(page, "写一个页面");
  await answered(page, "页面写好了。");
  await expect(bar).toContainText("1 个文件+4−0");
  await send(page, "调快一点");
  await button(page, "允许").click();
  await answered(page, "速度调好了。");
  await expect(bar).toContainText("2 个文件+1−2");
  await app.screenshot("changes-bar");

  await bar.click();
  const changes = page.getByRole("dialog", { name: "文件改动" });
  const diff = changes.getByRole("region");
  await expect(diff).toContainText(/ 3\s+−const step3 = 20;\s+3\+const step3 = 25; \/\/ 快一点/);
  await expect(diff).toContainText(/27\s+−const step27 = 260;\s+28\s+27const step28/);
  await expect(diff.getByText("const", { exact: true }).last()).toHaveCSS("color", KEYWORD);
  await app.screenshot("diff");
  const saving = page.waitForEvent("download");
  await button(changes, "另存修改前的内容").click();
  const saved = await saving;
  expect([saved.suggestedFilename(), readFileSync(await saved.path(), "utf8")]).toEqual([
    "修改前-game.js",
    GAME,
  ]);
  expect(readFileSync(inProject("game.js"), "utf8")).toContain("快一点");

  await changes.getByRole("button", { name: /旧图\.png\s*已删除/ }).click();
  await expect(diff).toContainText("这不是文本文件");
  await changes.getByRole("combobox", { name: "轮次" }).click();
  await app.screenshot("turns");
  await page.getByRole("option", { name: "写一个页面" }).click();
  await expect(diff).toContainText("+<h1>贪吃蛇</h1>");
  await expect(diff.getByRole("button")).toHaveCount(0);
});
