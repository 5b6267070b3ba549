// A new student's way through Canvas, Robot and Learning, from before the school has any model.

import { expect, mergeTests } from "@playwright/test";
import { Robot } from "../../doubles/robot/index.ts";
import { HONG, joinSchool } from "../../e2e/accounts/people.ts";
import { generate } from "../../e2e/canvas/gallery.ts";
import { askForQuote, confirm, entry, openCanvas, replied, task } from "../../e2e/canvas/studio.ts";
import { answerDialog } from "../../e2e/learning/save-dialog.ts";
import { downloadPanel, openLearning, openLesson, STARTERS } from "../../e2e/learning/shelf.ts";
import { nearHotspot, SSID } from "../../e2e/robot/hotspot.ts";
import { createAgent, devices, openRobot, spoken } from "../../e2e/robot/steps.ts";
import { button, composer, dialog, field, send, submit } from "../../e2e/support/steps.ts";
import { HOME_NETWORK, Wifi } from "../../e2e/support/wifi.ts";
import { designed } from "../../host/support/canvas.ts";
import { scriptTurn } from "../../host/support/robot.ts";
import { test as onTour } from "./tour.ts";

const POSTER = "给读书节画一张海报";

const test = mergeTests(onTour, nearHotspot);

test("a student draws, gives a robot its voice, and takes a project home", async ({
  app,
  look,
  computer,
  school,
  vendor,
  hotspot,
}) => {
  const link = (name: string) => app.getByRole("link", { name }).click();
  const choose = (name: string) => app.getByRole("radio", { name }).click();
  const goHome = () => link("返回首页");
  const viewer = dialog(app, "查看作品");
  const admin = await school.admin();
  await joinSchool(app, school);

  await test.step("with no models, each module says what is missing", async () => {
    await openRobot(app);
    await app.getByText("故事大王").waitFor();
    await look("robot-start");
    await createAgent(app);
    await app.getByText("智能体现在不能回答").waitFor();
    await look("robot-no-models");
    await choose("聊天记录");
    await app.getByText("还没有聊天记录").waitFor();
    await look("robot-no-history");
    await goHome();
    await openCanvas(app);
    await app.getByText("也可以先自己填表单").waitFor();
    await look("canvas-no-models");
    await button(app, "自己填表单").click();
    await button(app, "获取报价").waitFor();
    await look("canvas-blank");
    await choose("作品");
    await app.getByText("还没有作品").waitFor();
    await look("canvas-no-works");
  });

  await test.step("the museum needs none", async () => {
    await link("获取灵感");
    await app.getByText("共 30 条").waitFor();
    await look("museum");
    await button(app, "鲸背上的图书馆").click();
    await button(app, "使用此 Prompt").waitFor();
    await look("museum-prompt");
    await submit(app.getByRole("dialog"), "使用此 Prompt");
    expect(await composer(app).inputValue()).not.toBe("");
  });

  await admin.addVendor(vendor);
  await admin.changePerson(HONG.name, { allowance: 500 });

  await test.step("a sentence becomes four pictures", async () => {
    await link("新建设计项目");
    await app.getByText("今天想画点什么？").waitFor();
    await button(app, "重新检查").click();
    await button(app, "重新检查").waitFor({ state: "hidden" });
    await look("canvas-start");
    vendor.script([
      designed({
        reply: "橘猫和书很配。我先记下了主体和用途，还想给它一点黄昏的光。",
        extracted: { subject: "一只橘猫坐在山坡上看书", purpose: "读书节海报", count: 4 },
        suggestions: {
          light: ["黄昏的侧光", "毛发和书页会更有层次"],
          palette: [["暖橘", "米白", "深蓝"], "冷暖对比，远看也醒目"],
        },
        question: { text: "想用什么画法？", choices: ["水彩绘本", "剪纸", "像素画"] },
      }),
    ]);
    await send(app, `${POSTER}，一只橘猫在山坡上看书`);
    await replied(app, "想用什么画法？");
    await look("canvas-suggestions");
    await button(app, "采纳全部 2 条建议").click();
    await askForQuote(app);
    await look("canvas-quote");
    const release = vendor.media.hold("running", 2);
    await confirm(app);
    await task(app, "4 张图片").getByText("正在生成第 3 张").waitFor();
    await look("canvas-generating");
    release();
    await task(app, "4 张图片").getByText("扣了 80 设计点。").waitFor();
  });

  await test.step("they are looked at and compared, and a video joins them", async () => {
    await button(app, `查看图片 ${POSTER} 1`).click();
    await expect.poll(() => app.pictureWidth("[role=dialog]")).toBe(1328);
    await look("canvas-picture");
    await button(viewer, "发送到 Code 项目").click();
    await button(app, "去 Code 新建项目").waitFor();
    await look("canvas-send");
    await submit(dialog(app, "发送到 Code 项目"), "关闭");
    await button(viewer, "对比同批的 4 张").click();
    await dialog(app, "对比作品").waitFor();
    await look("canvas-compare");
    await submit(dialog(app, "对比作品"), "关闭");

    await button(app, "从项目里选").click();
    await expect.poll(() => app.pictureWidth("[role=dialog]")).toBeGreaterThan(0);
    await look("canvas-reference");
    await submit(app.getByRole("dialog"), "关闭");
    await choose("视频");
    await entry(app, "动作").fill("橘猫翻过一页书，尾巴轻轻摆动");
    await generate(app, "5 秒视频");
    await expect.poll(() => app.video("main")).toMatchObject({ videoWidth: 640 });
    await look("canvas-video-made");
    await choose("作品");
    await expect.poll(() => app.video("main")).toMatchObject({ videoWidth: 640 });
    await look("canvas-works");
    await button(app, `查看视频 ${POSTER} 5`).click();
    await button(viewer, "暂停").click();
    await look("canvas-video");
    await submit(viewer, "关闭");
  });

  await test.step("an agent answers on the computer", async () => {
    await goHome();
    await openRobot(app);
    scriptTurn(vendor, "月亮为什么会发光", "[happy]月亮自己不会发光。你猜它的光是从哪里来的？");
    await send(app, "月亮为什么会发光");
    await spoken(app, "从哪里来的？");
    await look("robot-trial");
    vendor.script([{ steps: [{ text: "小红对月亮很好奇，问过它为什么会发光。" }] }]);
    await button(app, "结束试聊").click();
    await expect.poll(() => field(app, "它记得的事").inputValue()).toContain("月亮");
    await field(app, "名称").fill("小星");
    await field(app, "它记得的事").click();
    await look("robot-memory");
    await submit(app.getByRole("region", { name: "未保存的设置" }), "保存");
  });

  await test.step("a new robot is guided onto the school's server", async () => {
    const guide = app.getByRole("dialog");
    await (await Wifi.start(computer)).addNetwork(SSID);
    await button(app, "绑定设备").click();
    await guide.getByRole("button", { name: "引导配网" }).waitFor();
    await look("robot-bind");
    await guide.getByRole("button", { name: "引导配网" }).click();
    await button(guide, `连接 ${SSID}`).waitFor();
    await look("robot-hotspots");
    await button(guide, "改用手机").click();
    await guide.getByText("用手机设置机器人").waitFor();
    await look("robot-phone");
    await button(guide, "上一步").click();
    await button(guide, `连接 ${SSID}`).click();
    await button(guide, "同意并继续").waitFor();
    await look("robot-consent");
    await button(guide, "同意并继续").click();
    await button(guide, "打开配网页面").waitFor();
    await look("robot-wifi");
    await button(guide, "打开配网页面").click();
    await hotspot.enterWifi(HOME_NETWORK, "wifi-de-mi-ma");
    await field(app, "激活码").waitFor();
    await look("robot-code");
    using robot = new Robot(hotspot.otaUrl);
    await robot.activate(async (code) => {
      await field(app, "激活码").fill(code);
      await field(app, "激活码").press("Enter");
    });
    await guide.getByText("绑定好了").waitFor();
    await look("robot-bound");
    await submit(guide, "完成");

    const talk = await robot.connect();
    const quieter = [{ tool: "self_audio_speaker_set_volume", args: { volume: 30 } }];
    scriptTurn(vendor, "把音量调小一点", quieter, "[happy]好的，已经调小了。");
    await talk.ask();
    await devices(app).getByText("对话中").waitFor();
    await expect.poll(() => field(app, "音量").inputValue()).toBe("30");
    await look("robot-device");
    await button(app, "连接设置").click();
    await guide.getByText("/xiaozhi/ota/").waitFor();
    await look("robot-address");
    await submit(guide, "关闭");
    await choose("聊天记录");
    await app.getByText("已经调小了").waitFor();
    await look("robot-history");
  });

  await test.step("a project is read, saved, and imported into Code", async () => {
    const panel = downloadPanel(app);
    await goHome();
    await openLearning(app);
    await expect.poll(() => app.pictureWidth("main")).toBe(1280);
    await look("learning-catalog");
    await app.getByRole("searchbox").fill("恐龙");
    await app.getByText("没有找到这样的项目").waitFor();
    await look("learning-nothing");
    await button(app, "查看全部").click();
    await openLesson(app, STARTERS[0].title);
    await look("learning-project");
    await button(panel, "下载项目").click();
    await answerDialog(computer, "Return");
    await panel.getByText("已保存到电脑").waitFor();
    await look("learning-saved");
    await button(panel, "导入到 Code").click();
    await field(app, "项目名称").waitFor();
    await look("learning-import");
    await submit(dialog(app, "从 ZIP 导入"), "导入");
    await app.getByRole("link", { name: "Makelore Code，返回首页" }).waitFor();
    await look("learning-in-code");
  });
});
