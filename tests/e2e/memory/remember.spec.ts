// What agents do with a project's memory: record, recall, outdate and propose.

import { existsSync } from "node:fs";
import { expect, type Page } from "@playwright/test";
import { type Step, systemPromptOf, textOf, toolNames } from "../../doubles/model/index.ts";
import { read, say, use, write } from "../../host/support/replies.ts";
import { writeFiles } from "../agent-tools/panel.ts";
import { addModel, log, startConversation, test } from "../conversations/chat.ts";
import { answered, button, send, setUpConversation, submit } from "../support/steps.ts";
import { openMemory, projectFile, SOURCES, showView } from "./cards.ts";

const TITLE = "最高分存在浏览器里";
const BODY = "学校机房没有服务器，所以用 localStorage，键名是 snake-best。";

const rows = (page: Page) => page.getByRole("list", { name: "卡片" }).getByRole("listitem");

test("a decision from one conversation reaches the model in the next", async ({
  app,
  page,
  computer,
  model,
}) => {
  await setUpConversation(page, model.baseUrl);
  writeFiles(computer, SOURCES);
  const latest = async () => (await model.sent(() => true)).at(-1) ?? { model: "", messages: [] };
  const article = page.getByRole("article", { name: TITLE });

  await test.step("memory is off until the user turns it on", async () => {
    await page.keyboard.press("Control+k");
    await page.keyboard.insertText("记忆");
    await page.getByRole("option", { name: "项目记忆" }).click();
    await page.getByText("让智能体记住这个项目").waitFor();
    await expect(page.getByRole("dialog")).toHaveCount(0);
    expect(existsSync(projectFile(computer, ".pmem"))).toBe(false);
    await app.screenshot("off");
    await button(page, "开启项目记忆").click();
    await button(page, "写第一张卡片").waitFor();
    await app.screenshot("empty");
    expect(await model.requests()).toEqual([]);
  });

  await test.step("an agent records a decision, in plain sight", async () => {
    const args = { title: TITLE, body: BODY, source: "user_stated", files: ["src/计 分.js"] };
    model.script([use({ tool: "memory_record", args }), say("好，就这么定了。")]);
    await startConversation(page);
    await send(page, "最高分就存在本机吧");
    await answered(page, "好，就这么定了。");
    await log(page).getByRole("button", { name: "已处理" }).click();
    await log(page).getByRole("button", { name: "记入记忆" }).click();
    await log(page).getByText(BODY).waitFor();
    await app.screenshot("recorded");

    await log(page)
      .getByRole("link", { name: `已记入记忆 ${TITLE}` })
      .click();
    await expect(article).toContainText(BODY);
    await expect(article.getByRole("region", { name: "来历" })).toContainText("用户说的");
    await app.screenshot("card");
    await article.getByRole("link", { name: "最高分就存在本机吧" }).click();
    await log(page).getByText("好，就这么定了。").waitFor();
  });

  await test.step("the next conversation is told what the preview shows, and can ask for more", async () => {
    await openMemory(page);
    await showView(page, "开场提要");
    await expect(page.getByRole("region", { name: "开场提要" })).toContainText(TITLE);
    await app.screenshot("preview");

    model.script([
      use({ tool: "memory_ask", args: { query: "最高分" } }),
      use(write("src/计 分.js", "export let score = 1;\n")),
      say("改好了。"),
    ]);
    const before = (await model.requests()).length;
    await startConversation(page);
    await send(page, "开局先送一分");
    await answered(page, "改好了。");
    const [first, second] = (await model.sent(() => true)).slice(before);
    expect(first?.messages.slice(1).map(textOf)).toEqual(["开局先送一分"]);
    expect(first && systemPromptOf(first)).toContain(TITLE);
    expect(second?.messages.map(textOf).at(-1)).toContain("snake-best");
  });

  await test.step("changing its file puts the card in doubt, until it is confirmed", async () => {
    await openMemory(page);
    await showView(page, "待核对 1");
    await expect(article.getByRole("status")).toContainText("src/计 分.js");
    await app.screenshot("stale");
    await button(article, "仍然正确").click();
    await page.getByText("没有待核对的卡片").last().waitFor();
  });

  await test.step("switched off, it keeps its cards and tells the model nothing", async () => {
    await page.getByRole("switch", { name: "让智能体使用记忆" }).click();
    await page.getByText("项目记忆已关闭").waitFor();
    model.script([say("你好。")]);
    await startConversation(page);
    await send(page, "在吗");
    await answered(page, "你好。");
    expect(JSON.stringify(await latest())).not.toContain(TITLE);
    expect(toolNames(await latest())).not.toContain("memory_ask");
    await openMemory(page);
    await button(page, "开启项目记忆").click();
    await expect(rows(page)).toContainText([TITLE]);
  });
});

function propose(title: string, body: string, type: string, ...files: string[]): Step {
  return { tool: "memory_propose", args: { title, body, type, files } };
}

test("a scan proposes cards, and the user decides", async ({ app, page, computer, model }) => {
  await setUpConversation(page, model.baseUrl);
  await addModel(page, model.baseUrl, "qwen3.6-plus");
  writeFiles(computer, SOURCES);
  await openMemory(page);
  await button(page, "开启项目记忆").click();
  await button(page, "写第一张卡片").waitFor();
  writeFiles(computer, { ".pmem/config.json": `{"models": {"exploration": "qwen3.6-plus"}}` });
  const form = page.getByRole("dialog", { name: "扫描项目" });
  const progress = page.getByRole("region", { name: "扫描进度" });
  const script = (...replies: Step[][]) =>
    model.script(replies.map((steps) => ({ when: "", steps })));
  async function scan(): Promise<void> {
    await button(page, "扫描项目").click();
    await submit(form, "开始扫描");
  }

  await test.step("nothing is sent before the user starts it", async () => {
    await button(page, "扫描项目").click();
    await expect(form.getByRole("combobox", { name: "模型" })).toHaveText("qwen3.6-plus");
    await app.screenshot("scan-dialog");
    expect(await model.requests()).toEqual([]);
    script(
      [read("src/board.js")],
      [
        propose("棋盘", "二十乘二十的格子，大小由 size 决定。", "module", "src/board.js"),
        propose("计分", "分数从零开始。", "module", "src/计 分.js"),
        propose("每个文件只做一件事", "代码按职责分成小文件。", "rule"),
        propose("联机对战", "也许以后会做。", "feature"),
      ],
      [{ gate: "end" }, { text: "这是一个刚起步的贪吃蛇。" }],
    );
    await submit(form, "开始扫描");
    await expect(progress).toContainText("已提出 4 条建议");
    await app.screenshot("scanning");
    model.release("end");
    await page.getByText("扫描完成，提出了 4 条建议").waitFor();
    await app.screenshot("scanned");
    const models = (await model.sent(() => true)).map((body) => body.model);
    expect(new Set(models)).toEqual(new Set(["qwen3.6-plus"]));
  });

  await test.step("proposals are settled one by one, or all at once", async () => {
    await button(page, "查看建议").click();
    await expect(rows(page)).toHaveCount(4);
    await rows(page).getByText("棋盘", { exact: true }).click();
    await page.getByRole("article", { name: "棋盘" }).waitFor();
    await app.screenshot("review");
    await button(page, "采纳").click();
    await expect(rows(page)).toHaveCount(3);
    await rows(page).getByText("联机对战").click();
    await button(page.getByRole("article", { name: "联机对战" }), "丢弃").click();
    await submit(page.getByRole("alertdialog"), "丢弃");
    await expect(rows(page)).toHaveCount(2);
    await button(page, "全部采纳").click();
    await expect(page.getByRole("radio", { name: "全部 3" })).toBeChecked();
    await expect(rows(page)).toHaveCount(3);
  });

  await test.step("a stopped scan keeps what it proposed", async () => {
    script([propose("音效", "还没有声音。", "feature")], [{ gate: "never" }]);
    const before = (await model.requests()).length;
    await scan();
    await model.requests(before + 2);
    await button(progress, "停止扫描").click();
    await page.getByText("扫描已停止，提出了 1 条建议").waitFor();
    await button(page, "查看建议").click();
    await button(page, "全部丢弃").click();
    await submit(page.getByRole("alertdialog"), "全部丢弃");
    await expect(rows(page)).toHaveCount(0);
  });

  await test.step("a failed scan says why", async () => {
    model.script([{ when: "", error: { status: 402, body: { error: { message: "余额不足" } } } }]);
    await scan();
    await expect(page.getByRole("main").getByRole("alert")).toContainText("余额");
    await button(page, "重新扫描").waitFor();
    await app.screenshot("scan-failed");
  });
});
