// From one sentence to images and a video, and what happens when a step goes wrong.

import { expect, type Page } from "@playwright/test";
import { draw } from "../../doubles/media/index.ts";
import { designed } from "../../host/support/canvas.ts";
import { HONG, joinSchool } from "../accounts/people.ts";
import { test } from "../support/browser.ts";
import {
  addVendor,
  button,
  composer,
  createAccount,
  field,
  logIn,
  openLogin,
  send,
} from "../support/steps.ts";
import {
  askForQuote,
  confirm,
  entry,
  form,
  openCanvas,
  quote,
  replied,
  row,
  startBlank,
  task,
} from "./studio.ts";

const NAME = "给读书节画一张海报";
const WISH = `${NAME}，一只橘猫在山坡上看书`;

const at = (page: Page, title: string) => page.getByRole("group", { name: title, exact: true });
const card = (page: Page, what: string) => page.getByRole("region", { name: `生成 ${what}` });
const text = (page: Page, title: string) => page.getByRole("textbox", { name: title, exact: true });
const heading = (page: Page, name: string) => page.getByRole("heading", { name, level: 1 });

async function fromMenu(page: Page, name: string, item: string): Promise<void> {
  await page.getByRole("link", { name, exact: true }).click({ button: "right" });
  await page.getByRole("menuitem", { name: item }).click();
}

test("a sentence becomes four images, an edit of one, and a video", async ({
  app,
  page,
  vendor,
}) => {
  const offer = page.getByRole("region", { name: "报价" });

  await test.step("with no model it says what to do, and keeps the sentence meanwhile", async () => {
    await openLogin(page);
    await createAccount(page);
    await openCanvas(page);
    await composer(page).fill(WISH);
    await button(page, "去粘贴密钥").waitFor();
    await app.screenshot("no-model");
    await button(page, "去粘贴密钥").click();
    await addVendor(page, { url: vendor.dashScopeUrl, key: vendor.key });
    await page.goBack();
    await expect(field(page, "消息")).toHaveValue(WISH);
    await button(page, "去粘贴密钥").waitFor({ state: "hidden" });
    await app.screenshot("start");
  });

  await test.step("the agent fills the form, around what the user is typing", async () => {
    vendor.script([
      designed(
        {
          reply: "橘猫和书很配。我先记下了主体和用途，还想给它一点黄昏的光。",
          extracted: { subject: "一只橘猫坐在山坡上看书", purpose: "读书节海报" },
          suggestions: {
            light: ["黄昏的侧光", "毛发和书页会更有层次"],
            palette: [["暖橘", "米白", "深蓝"], "冷暖对比，远看也醒目"],
          },
          question: { text: "想用什么画法？", choices: ["水彩绘本", "剪纸", "像素画"] },
        },
        "first",
      ),
    ]);
    await composer(page).press("Enter");
    await heading(page, NAME).waitFor();
    await page.getByText("还想给它一点黄昏的光。").waitFor();
    await entry(page, "用途").fill("贴在图书馆门口");
    await app.screenshot("answering");
    vendor.release("first");
    await replied(page, "想用什么画法？");
    await expect(text(page, "主体")).toHaveValue("一只橘猫坐在山坡上看书");
    await expect(at(page, "主体")).toContainText("来自对话");
    await expect(text(page, "用途")).toHaveValue("贴在图书馆门口");

    await entry(page, "用途").press("Enter");
    await expect(at(page, "用途")).toContainText("你的修改还没生效：贴在图书馆门口");
    await app.screenshot("stale-edit");
    await button(row(page, "用途"), "采纳").click();
    await expect(text(page, "用途")).toHaveValue("贴在图书馆门口");

    await page.getByRole("log").getByRole("button", { name: "配色" }).click();
    await app.screenshot("suggestions");
    await button(page, "采纳全部 2 条建议").click();
    await expect(text(page, "光线")).toHaveValue("黄昏的侧光");
  });

  await test.step("the agent cannot change a locked field", async () => {
    await row(page, "主体").getByRole("button", { name: "锁定主体" }).click();
    vendor.script([
      designed({
        reply: "就用水彩绘本的画法，可以生成了。",
        extracted: { style: "水彩绘本", subject: "一只小狗" },
      }),
    ]);
    await button(page, "水彩绘本").click();
    await replied(page, "可以生成了。");
    await expect(page.getByRole("listitem").filter({ hasText: "已锁定，没有改" })).toContainText(
      "主体",
    );
    await expect(text(page, "主体")).toHaveValue("一只橘猫坐在山坡上看书");
    await expect(text(page, "风格")).toHaveValue("水彩绘本");
    await app.screenshot("locked");
  });

  await test.step("a quote lapses when the form changes", async () => {
    await page.getByRole("radio", { name: "3:4" }).click();
    await askForQuote(page);
    await expect(offer).toContainText("20 设计点");
    await page.getByRole("radio", { name: "4 张" }).click();
    await entry(page, "画面文字").fill("读书节");
    await expect(offer).toContainText("表单改过了");
    await app.screenshot("outdated");
    await button(page, "重新报价").click();
    await expect(offer).toContainText("80 设计点");
    await app.screenshot("quote");
  });

  await test.step("four images arrive one by one", async () => {
    const release = vendor.media.hold("running", 2);
    await confirm(page);
    await task(page, "4 张图片").getByText("正在生成第 3 张，共 4 张").waitFor();
    await expect(card(page, "4 张图片").locator("img")).toHaveCount(2);
    await app.screenshot("generating");
    release();
    await task(page, "4 张图片").getByText("扣了 80 设计点。").waitFor();
    await expect(card(page, "4 张图片").locator("img")).toHaveCount(4);
    await app.screenshot("four-images");
    const prompt = vendor.media.orders[0]?.prompt;
    for (const words of ["橘猫", "水彩绘本", "黄昏的侧光", "读书节"])
      expect(prompt).toContain(words);
    await expect(page.locator("body")).not.toContainText("wan2");
  });

  await test.step("one of them is the reference of another", async () => {
    await card(page, "4 张图片").getByRole("button", { name: "查看图片" }).nth(1).click();
    await button(page, "用作参考").click();
    await button(page, "去掉参考图").waitFor();
    vendor.script([
      designed({ reply: "好，换成星空下。", extracted: { light: "星空下的月光", count: 1 } }),
    ]);
    await send(page, "改成夜晚，只要一张");
    await replied(page, "换成星空下");
    await askForQuote(page);
    await confirm(page);
    await task(page, "1 张图片").getByText("扣了 20 设计点。").waitFor();
    await card(page, "1 张图片").locator("img").waitFor();
    await app.screenshot("reference-edit");
    expect(vendor.media.orders.map(({ references }) => references.length)).toEqual([0, 0, 0, 0, 1]);
  });

  await test.step("that one begins a video, which plays and seeks", async () => {
    await task(page, "1 张图片").getByRole("button", { name: "查看图片" }).click();
    await button(page, "做成视频").click();
    await page.getByRole("dialog", { name: "查看作品" }).waitFor({ state: "hidden" });
    await entry(page, "动作").fill("橘猫翻过一页书，尾巴轻轻摆动");
    await askForQuote(page);
    await expect(offer).toContainText("250 设计点");
    await app.screenshot("video-quote");
    await confirm(page);
    await task(page, "5 秒视频").getByRole("button", { name: "查看视频" }).click();
    const time = () =>
      page.locator("video").evaluate((video: HTMLVideoElement) => video.currentTime);
    await expect.poll(time).toBeGreaterThan(0);
    await button(page, "暂停").click();
    await field(page, "播放进度").fill("3");
    await expect.poll(time).toBe(3);
    await app.screenshot("video");
    await page.keyboard.press("Escape");
    expect(vendor.media.orders.at(-1)?.prompt).toContain("尾巴轻轻摆动");
    expect([vendor.media.billed, vendor.media.complaints]).toEqual([{ images: 5, seconds: 5 }, []]);
  });

  await test.step("deleting needs the full name, and opens what is left", async () => {
    await page.getByRole("link", { name: "新建设计项目" }).click();
    await startBlank(page, "草稿");
    await fromMenu(page, "草稿", "重命名");
    await field(page, "项目名称").fill("运动会 队旗");
    await field(page, "项目名称").press("Enter");
    await heading(page, "运动会 队旗").waitFor();
    await page.getByRole("link", { name: NAME }).click();

    const asking = page.getByRole("dialog", { name: "删除这个设计项目？" });
    await fromMenu(page, NAME, "删除");
    await asking.getByRole("textbox").fill(NAME.slice(0, -1));
    await expect(asking.getByRole("button", { name: "删除" })).toBeDisabled();
    await app.screenshot("delete");
    await asking.getByRole("textbox").fill(NAME);
    await button(asking, "删除").click();
    await heading(page, "运动会 队旗").waitFor();
    await expect(text(page, "主体")).toHaveValue("草稿");

    await fromMenu(page, "运动会 队旗", "删除");
    await asking.getByRole("textbox").fill("运动会 队旗");
    await button(asking, "删除").click();
    await heading(page, "今天想画点什么？").waitFor();
  });
});

test("at a school, each thing that goes wrong is explained", async ({
  app,
  page,
  school,
  vendor,
}) => {
  const admin = await school.admin();
  await admin.addVendor(vendor);
  await joinSchool(page, school);
  await admin.changePerson(HONG.name, { allowance: 100 });
  await openCanvas(page);
  await startBlank(page, "");
  await app.screenshot("blank");

  await test.step("an empty form gets no quote", async () => {
    await button(page, "获取报价").click();
    await form(page).getByText("还不知道要画什么").waitFor();
  });

  await test.step("a malformed answer changes nothing, and the message can go again", async () => {
    const nonsense = { steps: [{ text: "好的" }] };
    vendor.script([
      nonsense,
      nonsense,
      designed({ reply: "记下了。", extracted: { subject: "雪山", count: 3 } }),
    ]);
    await send(page, "画一座雪山");
    await button(page, "重新发送").waitFor();
    await app.screenshot("failed-run");
    await button(page, "重新发送").click();
    await replied(page, "记下了。");
    await form(page).getByText("还不知道要画什么").waitFor({ state: "hidden" });
  });

  await test.step("a small picture is a reference, but no first frame", async () => {
    const buffer = Buffer.from(await draw(3, [320, 240], "png"));
    await at(page, "参考图")
      .getByLabel("选择图片")
      .setInputFiles({ name: "速写.png", mimeType: "image/png", buffer });
    await button(page, "去掉参考图").waitFor();
    await page.getByRole("radio", { name: "视频" }).click();
    await expect(at(page, "首帧")).toContainText("384");
    await app.screenshot("small-first-frame");
    await button(page, "去掉首帧").click();
    await page.getByRole("radio", { name: "图片" }).click();
    await button(page, "从项目里选").click();
    await page.getByRole("dialog").locator("img").waitFor();
    await app.screenshot("choose-reference");
    await page.getByRole("button", { name: "选用 速写" }).click();
  });

  await test.step("only what arrives is charged", async () => {
    vendor.media.next("fine", "moderated");
    await askForQuote(page);
    await quote(page).getByText("老师和管理员能看到你生成的作品").waitFor();
    await app.screenshot("school-quote");
    await confirm(page);
    await task(page, "3 张图片").getByText("扣了 20 设计点，没收到的没有扣。").waitFor();
    await page.getByText(/剩余 (79(\.\d+)?|80) 点/).waitFor();
    await app.screenshot("partial");
  });

  await test.step("after a cancel, only the image that had begun arrives", async () => {
    const release = vendor.media.hold();
    await page.getByRole("radio", { name: "2 张" }).click();
    await askForQuote(page);
    await confirm(page);
    await vendor.media.job(2);
    await button(page, "取消生成").click();
    await task(page, "2 张图片").getByText("正在取消").waitFor();
    release();
    await task(page, "2 张图片").getByText("已取消，完成了 1 张").waitFor();
    expect(vendor.media.orders).toHaveLength(3);
    await app.screenshot("cancelled");
  });

  await test.step("the draft outlives the app", async () => {
    const saved = page.waitForResponse(/canvas\.setDraft/);
    await composer(page).fill("再加一面旗子");
    await saved;
    await app.restart();
    await openLogin(page);
    await logIn(page, HONG);
    await openCanvas(page);
    await expect(field(page, "消息")).toHaveValue("再加一面旗子");
  });
});
