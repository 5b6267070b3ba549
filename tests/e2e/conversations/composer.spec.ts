// Everything that a user can say to an agent: images, files, interruptions and answers.

import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, type Page } from "@playwright/test";
import { type ModelDouble, partsOf } from "../../doubles/model/index.ts";
import { bash, say, use } from "../../host/support/replies.ts";
import { lastSent } from "../support/fixtures.ts";
import {
  answered,
  button,
  field,
  openCode,
  PROJECT,
  send,
  setUpConversation,
  signIn,
} from "../support/steps.ts";
import {
  addModel,
  chooseModel,
  draft,
  held,
  log,
  openConversation,
  openModelMenu,
  picture,
  startConversation,
  test,
} from "./chat.ts";

async function imagesSent(model: ModelDouble): Promise<number> {
  const messages = (await model.requests()).at(-1)?.body?.messages ?? [];
  return messages.flatMap(partsOf).filter(({ type }) => type === "image_url").length;
}

/** Neither the system's clipboard nor its drags reach a headless browser. */
async function handOver(page: Page, how: "paste" | "drop", name: string, shade: number) {
  const file = { how, name, bytes: [...picture(name, shade).buffer] };
  await draft(page).evaluate((target, { how, name, bytes }) => {
    const data = new DataTransfer();
    data.items.add(new File([new Uint8Array(bytes)], name, { type: "image/png" }));
    const init = { bubbles: true, cancelable: true };
    target.dispatchEvent(
      how === "paste"
        ? new ClipboardEvent(how, { ...init, clipboardData: data })
        : new DragEvent(how, { ...init, dataTransfer: data }),
    );
  }, file);
}

test("images are chosen, pasted, dropped, sent, reused and missed", async ({
  app,
  page,
  model,
  computer,
}) => {
  const project = join(computer.projectsDir, PROJECT);
  const chooser = page.getByLabel("选择图片");
  const waiting = page.getByRole("list", { name: "待发送的图片" }).getByRole("listitem");
  const cat = picture("小猫.png", 40);
  await setUpConversation(page, model.baseUrl);
  await addModel(page, model.baseUrl, "qwen3.6-plus");

  await test.step("three ways in, and a warning while the model is blind", async () => {
    await chooser.setInputFiles([cat, { ...cat, name: "假的.png", buffer: Buffer.from("文字") }]);
    await handOver(page, "paste", "截图.png", 140);
    await handOver(page, "drop", "背景.png", 240);
    await expect(waiting).toHaveCount(4);
    await page.getByText("当前模型看不到图片").waitFor();
    await app.screenshot("images-waiting");
    await chooseModel(page, "qwen3.6-plus");
  });

  await test.step("a file that is no image is refused, and nothing is lost", async () => {
    await send(page, "照这几张图做个网页");
    await expect(page.getByRole("alert")).toContainText("PNG");
    await expect(draft(page)).toHaveValue("照这几张图做个网页");
    await app.screenshot("image-refused");
    await button(page, "移除 假的.png").click();
    model.script([say("看到三张图了。")]);
    await draft(page).press("Enter");
    await answered(page, "看到三张图了。");
    expect(await imagesSent(model)).toBe(3);
    await expect(log(page).locator("img")).toHaveCount(3);
    await app.screenshot("images-sent");
  });

  await test.step("加入项目 copies one and names it in the draft", async () => {
    await button(page, "查看图片 小猫.png").click();
    await button(page, "加入项目").waitFor();
    await app.screenshot("image-enlarged");
    await button(page, "加入项目").click();
    await expect(draft(page)).toHaveValue("@assets/小猫.png ");
    expect(readFileSync(join(project, "assets/小猫.png"))).toEqual(cat.buffer);
  });

  await test.step("sixteen at most, and they survive switching and leaving Code", async () => {
    await chooser.setInputFiles(Array.from({ length: 17 }, (_, n) => picture(`${n}.png`, n * 15)));
    await page.getByText("每条消息最多 16 张图片").waitFor();
    await startConversation(page);
    await expect(waiting).toHaveCount(0);
    await openConversation(page, "照这几张图");
    await expect(waiting).toHaveCount(16);
    await page.getByRole("link", { name: "返回首页" }).click();
    await openCode(page);
    await expect(waiting).toHaveCount(16);
    await page.keyboard.type("当主角");
    await expect(draft(page)).toHaveValue("@assets/小猫.png 当主角");
    await app.screenshot("sixteen-images");
  });

  await test.step("a missing image leaves a placeholder and blocks nothing", async () => {
    await app.quit();
    rmSync(join(project, ".makelore/attachments"), { recursive: true });
    await app.start();
    await signIn(page);
    await openConversation(page, "照这几张图");
    await expect(log(page).getByRole("img", { name: "图片已丢失" })).toHaveCount(3);
    model.script([say("没有图也能继续。")]);
    await send(page, "继续");
    await answered(page, "没有图也能继续。");
    await app.screenshot("images-missing");
  });
});

test("@ names a file, and a draft outlives a restart", async ({ app, page, model, computer }) => {
  await setUpConversation(page, model.baseUrl);
  const folder = join(computer.projectsDir, PROJECT, "游戏");
  mkdirSync(folder);
  for (const name of ["贪吃蛇.html", "打砖块.html", "样式.css"])
    writeFileSync(join(folder, name), "");

  await draft(page).pressSequentially("改一改@");
  await page.getByRole("option", { name: "样式.css" }).waitFor();
  await app.screenshot("mentions");
  await draft(page).pressSequentially("吃蛇");
  await expect(page.getByRole("option")).toHaveCount(1);
  await draft(page).press("Enter");
  // Unlike the window, a browser tab gives the page no time to finish a save before it goes.
  const saved = page.waitForResponse((reply) => !!reply.request().postData()?.includes("的颜色"));
  await draft(page).pressSequentially("的颜色");
  await saved;
  await app.restart();
  await signIn(page);
  await expect(draft(page)).toHaveValue("改一改@游戏/贪吃蛇.html 的颜色");
  expect(await model.requests()).toEqual([]);
});

test("messages during a run steer it or wait, and an abort holds them", async ({
  app,
  page,
  model,
}) => {
  const queue = page.getByRole("region", { name: "队列" }).getByRole("listitem");
  await setUpConversation(page, model.baseUrl);
  model.script([
    held("first", "我先画棋盘", "。"),
    say("改成蓝色了。"),
    held("never", "正在加计分", ""),
  ]);
  await send(page, "做一个贪吃蛇");
  await log(page).getByText("我先画棋盘").waitFor();
  for (const text of ["加上计分", "加上音效", "不要这条", "蛇用蓝色"]) await send(page, text);
  await button(queue.nth(2), "撤回").click();
  await expect(draft(page)).toHaveValue("不要这条");
  await button(queue.nth(2), "改为引导").click();
  await expect(queue).toHaveText([/^1引导蛇用蓝色/, /^2排队加上计分/, /^3排队加上音效/]);
  await app.screenshot("queue");

  model.release("first");
  await log(page).getByText("正在加计分").waitFor();
  expect((await lastSent(model)).filter((line) => line.startsWith("user"))).toEqual([
    "user: 做一个贪吃蛇",
    "user: 蛇用蓝色",
    "user: 加上计分",
  ]);
  await button(page, "中止运行").click();
  await expect(queue).toHaveText([/^1已暂停加上音效/]);
  await button(queue, "现在发送").waitFor();
  await app.screenshot("queue-held");

  model.script([say("音效加好了。")]);
  await button(queue, "现在发送").click();
  await answered(page, "音效加好了。");
  await expect(queue).toHaveCount(0);
});

test("the four kinds of question, and a command that is always allowed", async ({
  app,
  page,
  model,
}) => {
  const card = page.getByRole("region", { name: "等待回答" });
  const ask = (args: object) => use({ tool: "ask_user", args });
  const options = ["经典像素风", "清新卡通风", "霓虹科技风"];
  await setUpConversation(page, model.baseUrl);
  model.script([
    ask({ kind: "select", title: "想要什么画风？", options }),
    ask({ kind: "select", title: "背景用哪一种？", options }),
    ask({ kind: "confirm", title: "要加上排行榜吗？" }),
    ask({ kind: "input", title: "游戏叫什么名字？", initial: "贪吃蛇" }),
    ask({ kind: "editor", title: "看看这段玩法说明", initial: "方向键移动\n吃到食物变长" }),
    use(bash("echo 检查")),
    use(bash("echo 检查")),
    say("都记下了。"),
  ]);
  await send(page, "做个游戏");
  const shows = async (title: string, screen: string) => {
    await card.getByText(title).waitFor();
    await app.screenshot(screen);
  };

  await shows("想要什么画风？", "select");
  await button(card, "清新卡通风").click();
  await card.getByText("背景用哪一种？").waitFor();
  await field(card, "回答").fill("水墨");
  await field(card, "回答").press("Enter");
  await shows("要加上排行榜吗？", "confirm");
  await button(card, "是").click();
  await shows("游戏叫什么名字？", "input");
  await button(card, "提交").click();
  await shows("看看这段玩法说明", "editor");
  await field(card, "回答").fill("方向键移动\n空格暂停");
  await button(card, "提交").click();
  await button(page, "始终允许").waitFor();
  await app.screenshot("always-allow");
  await button(page, "始终允许").click();

  await answered(page, "都记下了。");
  const results = (await lastSent(model)).filter((line) => line.startsWith("tool"));
  const expected = ["清新卡通风", "水墨", "是", "贪吃蛇", "方向键移动\n空格暂停", "检查", "检查"];
  expect(results).toEqual(expected.map((text) => expect.stringContaining(text)));
});

test("the model and its thinking change for one conversation, which counts its tokens", async ({
  app,
  page,
  model,
}) => {
  await setUpConversation(page, model.baseUrl);
  await addModel(page, model.baseUrl, "qwen3.8-max");
  await page.getByRole("button", { name: /^模型：/ }).click();
  await page.getByRole("menuitem", { name: "不可调" }).waitFor();
  await page.keyboard.press("Escape");
  await chooseModel(page, "qwen3.8-max");
  await openModelMenu(page, "思考强度");
  await expect(page.getByRole("menuitemradio")).toHaveText(["低", "中", "高"]);
  await app.screenshot("thinking-levels");
  await page.getByRole("menuitemradio", { name: "高" }).click();
  await expect(page.getByRole("button", { name: /^模型：/ })).toContainText("高");

  model.script([{ ...say("想好了。"), usage: { input: 42_000, output: 800 } }]);
  await send(page, "认真想一想");
  await answered(page, "想好了。");
  expect((await model.requests()).at(-1)?.body).toMatchObject({
    model: "qwen3.8-max",
    reasoning_effort: "xhigh",
  });
  await page.getByRole("button", { name: "上下文已用" }).hover();
  await page.getByText("本对话累计输入 4.2 万、输出 800 token").waitFor();
  await app.screenshot("usage");

  await startConversation(page);
  await expect(page.getByRole("button", { name: /^模型：/ })).toContainText("double-chat");
});
