// An agent from a template to its history, and a teacher's robot that goes to a student and back.

import { expect, type Page } from "@playwright/test";
import { Robot } from "../../doubles/robot/index.ts";
import { otaUrlOf, RobotAgent, scriptTurn } from "../../host/support/robot.ts";
import { test } from "../support/browser.ts";
import { recordSounds } from "../support/in-page.ts";
import {
  addVendor,
  button,
  chooseServer,
  createAccount,
  dialog,
  field,
  introduce,
  logIn,
  openLogin,
  send,
  signOut,
  submit,
} from "../support/steps.ts";
import { agentTitle, createAgent, devices, openRobot, spoken, trial } from "./steps.ts";

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

const PERSONA = "你是三年二班的小星，最喜欢讲星星的故事。";
const MEMORY = "小明喜欢月亮。";
const HONG = { name: "李小红", password: "hong-de-mi-ma-1" };
const TEACHER = { name: "王老师", password: "wang-lao-shi-2026", role: "teacher" } as const;

const question = (page: Page) => page.getByRole("alertdialog");
const sounds = (page: Page) => page.evaluate(() => window.journeySounds);
const view = (page: Page, name: string) => page.getByRole("radio", { name }).click();
const pick = (page: Page, name: string) => page.getByRole("menuitem", { name }).click();
const turns = (page: Page) => page.getByRole("region", { name: "聊天记录" }).getByRole("listitem");

async function agentMenu(page: Page, name: string, item: string): Promise<void> {
  await page.getByRole("link", { name }).click({ button: "right" });
  await pick(page, item);
}

test("a template becomes an agent that talks and remembers", async ({
  app,
  page,
  computer,
  vendor,
}) => {
  const persona = field(page, "角色设定");
  const memory = field(page, "它记得的事");

  await test.step("with no models, it says which key adds them", async () => {
    await openLogin(page);
    await createAccount(page);
    await openRobot(page);
    await page.getByText("故事大王").waitFor();
    await app.screenshot("start");
    await createAgent(page);
    await expect(page).toHaveURL(/#\/robot\?agent=[\w-]+$/);
    await expect(persona).toHaveValue(/不要直接说答案/);
    await page.getByText("智能体现在不能回答").waitFor();
    await app.screenshot("no-models");
    await persona.fill(PERSONA);
    await button(page, "去粘贴密钥").click();
    await addVendor(page, { url: vendor.dashScopeUrl, key: vendor.key });
    await page.goBack();
    await expect(persona).toHaveValue(PERSONA);
    await button(page, "去粘贴密钥").waitFor({ state: "hidden" });
  });

  await test.step("edits outlast a template and another agent, and are saved", async () => {
    await button(page, "套用模板").click();
    await pick(page, "英语陪练");
    await submit(question(page), "取消");
    await field(page, "名称").fill("小星");
    await field(page, "等多久算说完").fill("1500");
    await field(page, "语速").fill("80");
    await page.getByRole("link", { name: "新建智能体" }).click();
    await createAgent(page, "故事大王");
    await page.getByRole("link", { name: /学习伙伴\s*未保存/ }).click();
    await expect(persona).toHaveValue(PERSONA);
    await app.screenshot("unsaved");
    await submit(page.getByRole("region", { name: "未保存的设置" }), "保存");
    await page.reload();
    await agentTitle(page, "小星").waitFor();
    await expect(field(page, "等多久算说完")).toHaveValue("1500");
  });

  await test.step("the voice can be heard first", async () => {
    await page.evaluate(recordSounds);
    await button(page, "试听").click();
    await expect.poll(() => sounds(page)).toMatchObject([{ muted: false }]);
  });

  await test.step("试聊 by text", async () => {
    scriptTurn(vendor, "月亮为什么会发光", "[happy]月亮自己不会发光。你猜它的光是从哪里来的？");
    await send(page, "月亮为什么会发光");
    await spoken(page, "从哪里来的？");
    await trial(page).getByRole("img", { name: "表情：开心" }).waitFor();
    expect(await sounds(page)).toHaveLength(vendor.spoken.length);
    expect(JSON.stringify((await vendor.requests()).map(({ body }) => body))).toContain(PERSONA);
    await app.screenshot("trial");
  });

  await test.step("试聊 by microphone, muted", async () => {
    computer.microphone.play();
    scriptTurn(vendor, "是太阳吗", "[surprised]答对了，月亮反射的正是太阳的光！");
    await button(page, "静音").click();
    await button(page, "语音输入").click();
    await expect(page.getByRole("timer")).toHaveText(/0:(0[1-9]|[1-5]\d)/);
    await app.screenshot("listening");
    await button(page, "说完了").click();
    await spoken(page, "太阳的光！");
    await trial(page).getByText("是太阳吗").waitFor();
    expect((await sounds(page))?.at(-1)).toMatchObject({ muted: true });
  });

  await test.step("the history has each turn's time, and loses one turn", async () => {
    await view(page, "聊天记录");
    await expect(turns(page)).toHaveText([/月亮为什么会发光/, /是太阳吗.*识别.*模型.*合成/]);
    await app.screenshot("history");
    await button(turns(page).first(), "删除这一轮").click();
    await submit(question(page), "删除");
    await expect(turns(page)).toHaveText([/是太阳吗/]);
    await view(page, "设备与设置");
  });

  await test.step("the agent's new memory does not replace what is being typed", async () => {
    await memory.fill("我们班正在学月相。");
    vendor.script([{ steps: [{ text: MEMORY }] }]);
    await button(page, "结束试聊").click();
    await page.getByText(MEMORY).waitFor();
    await expect(memory).toHaveValue("我们班正在学月相。");
    await page.getByRole("button", { name: "仍然保存我写的" }).scrollIntoViewIfNeeded();
    await app.screenshot("memory");
    await button(page, "仍然保存我写的").click();
    await button(page, "清空记忆").click();
    await submit(question(page), "清空");
    await expect(memory).toHaveValue("");
  });

  await test.step("an answer can be interrupted", async () => {
    await page.getByRole("switch", { name: "记住聊过的事" }).click();
    scriptTurn(vendor, "讲个故事", [
      { text: "[relaxed]从前有一颗很小很小的星星。它住在" },
      { gate: "never" },
    ]);
    await send(page, "讲个故事");
    await trial(page).getByText("很小的星星。").waitFor();
    await app.screenshot("speaking");
    await button(page, "打断").click();
    await trial(page).getByText("被打断").waitFor();
  });

  await test.step("its link names it, until it is deleted", async () => {
    const address = page.url();
    await button(page, "复制链接").click();
    await page.getByText("链接已复制").waitFor();
    const link = await page.evaluate(() => navigator.clipboard.readText());
    expect(link).toBe(`makelore://robot?agent=${address.split("?agent=")[1]}`);
    await agentMenu(page, "小星", "删除");
    await expect(question(page)).toContainText("记忆和全部聊天记录");
    await submit(question(page), "删除");
    await agentTitle(page, "故事大王").waitFor();
    await page.goto(address);
    await page.getByText("你的账号里没有这个智能体").waitFor();
  });
});

test("a teacher's robot is moved, lent, given back and unbound", async ({
  app,
  page,
  school,
  vendor,
}) => {
  const admin = await school.admin();
  await admin.addVendor(vendor);
  await school.addUser(TEACHER);
  await school.addUser({ ...HONG, class: "三年二班" });
  await admin.changePerson(TEACHER.name, { teaches: ["三年二班"] });
  await admin.changePerson(HONG.name, { allowance: 50 });
  const teacher = await school.signIn(TEACHER);
  const agent = await RobotAgent.create(teacher, { name: "科学课助教" });
  const spare = await RobotAgent.create(teacher, { name: "英语角" });
  const hongs = await RobotAgent.create(await school.signIn(HONG), { name: "恐龙博士" });
  using robot = new Robot(otaUrlOf(school));
  const deviceId = await agent.adopt(robot);
  const device = page.getByRole("region", { name: "绑定的设备" }).getByRole("listitem");

  async function deviceMenu(item: string): Promise<void> {
    await button(device, "设备操作").click();
    await pick(page, item);
  }

  await test.step("a robot in conversation takes a name and a volume", async () => {
    await openLogin(page);
    await chooseServer(page, school.address);
    await logIn(page, TEACHER);
    await introduce(page, TEACHER.name);
    await openRobot(page);
    await page.getByRole("link", { name: "科学课助教" }).click();
    await deviceMenu("重命名");
    await field(page, "设备名称").fill("一号机");
    await submit(dialog(page, "重命名设备"), "保存");
    const talk = await robot.connect();
    scriptTurn(
      vendor,
      "小声一点",
      [{ tool: "self_audio_speaker_set_volume", args: { volume: 30 } }],
      "[winking]好的，我小声说。",
    );
    await talk.ask();
    await expect(device).toContainText("对话中");
    await expect(field(page, "音量")).toHaveValue("30");
    await field(page, "屏幕亮度").fill("45");
    await expect.poll(() => robot.tools.brightness).toBe(45);
    await app.screenshot("devices");
    await talk.hangUp();
    await expect(device).toContainText("最近活动");
  });

  await test.step("its day is in the history, and can be deleted", async () => {
    await view(page, "聊天记录");
    await expect(turns(page)).toHaveText([/小声一点.*我小声说.*音量/]);
    await app.screenshot("device-history");
    await button(page, "删除这一天").click();
    await submit(question(page), "删除");
    await page.getByText("还没有聊天记录").waitFor();
    await view(page, "设备与设置");
  });

  await test.step("an agent with a robot stays, and the robot moves", async () => {
    await agentMenu(page, "科学课助教", "删除");
    await submit(dialog(page, "还不能删除"), "知道了");
    await deviceMenu("移到别的智能体");
    await pick(page, "英语角");
    await devices(page).getByText("还没有设备").waitFor();
    await page.getByRole("link", { name: "英语角" }).click();
  });

  await test.step("the teacher lends it, and takes it back", async () => {
    await deviceMenu("借给学生");
    await field(page, "搜索学生").fill("恐龙");
    const lend = page.getByRole("button", { name: "恐龙博士" });
    await lend.waitFor();
    await app.screenshot("lend");
    await lend.click();
    await expect(device).toContainText("已借给李小红的“恐龙博士”");
    await app.screenshot("lent");
    await button(device, "收回").click();
    await submit(question(page), "收回");
    expect((await hongs.overview()).devices).toEqual([]);
  });

  await test.step("a student gives it back", async () => {
    await spare.change(deviceId, { type: "lend", agentId: hongs.id });
    await signOut(page);
    await openLogin(page);
    await logIn(page, HONG);
    await introduce(page, HONG.name);
    await openRobot(page);
    await expect(device).toContainText("王老师借给你的");
    await expect(page.getByRole("button", { name: "设备操作" })).toHaveCount(0);
    await trial(page).getByText("剩余 50 点").waitFor();
    await app.screenshot("borrowed");
    await button(device, "归还").click();
    await submit(question(page), "归还");
    await devices(page).getByText("还没有设备").waitFor();
  });

  await test.step("unbinding says how to get a new code", async () => {
    await signOut(page);
    await openLogin(page);
    await logIn(page, TEACHER);
    await page.getByText("今天想创造点什么？").waitFor();
    await openRobot(page);
    await page.getByRole("link", { name: "英语角" }).click();
    await deviceMenu("解除绑定");
    await expect(question(page)).toContainText("重启机器人");
    await submit(question(page), "解除绑定");
    expect((await spare.overview()).devices).toEqual([]);
  });
});
