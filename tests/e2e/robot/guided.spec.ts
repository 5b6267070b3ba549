// From a robot that is fresh out of its box to a conversation, and back to its vendor.

import { expect, mergeTests, type Page } from "@playwright/test";
import { Robot } from "../../doubles/robot/index.ts";
import { scriptTurn } from "../../host/support/robot.ts";
import { test as inBrowser } from "../support/browser.ts";
import { addVendor, button, createAccount, field, openServices, submit } from "../support/steps.ts";
import { AT_HOME, HOME_NETWORK, Wifi } from "../support/wifi.ts";
import { nearHotspot, SSID } from "./hotspot.ts";
import { createAgent, openRobot } from "./steps.ts";

const WIFI_PASSWORD = "only-the-robot-knows-这个";

const test = mergeTests(inBrowser, nearHotspot);

async function startWithAgent(page: Page): Promise<void> {
  await openRobot(page);
  await createAccount(page);
  await openRobot(page);
  await createAgent(page);
}

async function startBinding(page: Page, way: string): Promise<void> {
  await button(page, "绑定设备").click();
  await page.getByRole("dialog").getByRole("button", { name: way }).click();
}

async function enterCode(page: Page, code: string): Promise<void> {
  await field(page, "激活码").fill(code);
  await field(page, "激活码").press("Enter");
}

test("a new robot is guided onto the server, and talks", async ({
  page,
  app,
  computer,
  hotspot,
  vendor,
}) => {
  const wifi = await Wifi.start(computer);
  await wifi.addNetwork(SSID);
  await wifi.addNetwork("Xiaozhi-77F0", { signal: 35 });
  await startWithAgent(page);
  await openServices(page);
  await addVendor(page, { url: vendor.dashScopeUrl, key: vendor.key });
  await button(page, "返回").click();
  const guide = page.getByRole("dialog");

  await test.step("the listener is asked for, and the hotspot found", async () => {
    await button(page, "绑定设备").click();
    await guide.waitFor();
    await app.screenshot("choose");
    await guide.getByRole("button", { name: "引导配网" }).click();
    await guide.getByText("允许机器人连接这台电脑吗？").waitFor();
    await app.screenshot("listener");
    await button(guide, "允许并继续").click();
    await expect(guide.getByRole("listitem")).toHaveText([/Xiaozhi-1A2B/, /Xiaozhi-77F0/]);
    await app.screenshot("scan");
  });

  await test.step("the address is set only with consent", async () => {
    await button(guide, `连接 ${SSID}`).click();
    await button(guide, "同意并继续").waitFor();
    expect((await wifi.state()).joined).toBe(SSID);
    expect(hotspot.posts).toEqual([]);
    await app.screenshot("consent");
    const shown = await guide.getByRole("code").innerText();
    await button(guide, "同意并继续").click();
    await button(guide, "打开配网页面").click();
    await expect.poll(() => computer.opened().at(-1)).toContain(hotspot.url);
    expect(hotspot.otaUrl).toBe(shown);
    await guide.getByText("这里会自动继续").waitFor();
    await app.screenshot("robot-page");
  });

  await test.step("the dialog outlasts being offline, and the computer returns", async () => {
    const overview = "**/bridge/call/robot.overview";
    await page.route(overview, (route) => route.abort());
    await page.waitForEvent("requestfailed", (request) => request.url().endsWith("robot.overview"));
    await hotspot.enterWifi(HOME_NETWORK, WIFI_PASSWORD);
    await expect(field(page, "激活码")).toBeFocused();
    await page.unroute(overview);
    expect(await wifi.state()).toEqual(AT_HOME);
  });

  using robot = new Robot(hotspot.otaUrl);
  await test.step("a wrong code is explained, and the robot's own binds it", async () => {
    await robot.activate(async (code) => {
      await enterCode(page, code === "000000" ? "000001" : "000000");
      await expect(guide.getByRole("alert")).toContainText("厂商");
      await app.screenshot("wrong-code");
      const fullWidth = code.replace(/\d/g, (digit) => String.fromCharCode(0xff10 + Number(digit)));
      await enterCode(page, fullWidth);
      await guide.getByText("绑定好了").waitFor();
    });
    await app.screenshot("bound");
    await submit(guide, "完成");
    await page.getByText(robot.mac).waitFor();
  });

  await test.step("it turns its volume down, and is interrupted", async () => {
    const talk = await robot.connect();
    talk.wake();
    await talk.answer();
    const quieter = [{ tool: "self_audio_speaker_set_volume", args: { volume: 30 } }];
    scriptTurn(vendor, "把音量调小一点", quieter, "[happy]好的，已经调小了。");
    expect((await talk.ask()).sentences.join("")).toBe("好的，已经调小了。");
    expect(robot.tools.volume).toBe(30);

    const story = [{ text: "[relaxed]从前有一座山。山里住着一只小狐狸。" }, { gate: "ending" }];
    scriptTurn(vendor, "给我讲个故事吧", story);
    await talk.say();
    await talk.speaking();
    talk.abort("wake_word_detected");
    await talk.answer();
    await app.screenshot("talking");
  });

  await test.step("both turns are in the history", async () => {
    await page.getByText("聊天记录", { exact: true }).click();
    const turns = page.getByRole("region", { name: "聊天记录" }).getByRole("listitem");
    await expect(turns).toHaveText([/把音量调小一点.*已经调小了.*音量/, /给我讲个故事吧.*被打断/]);
    await app.screenshot("history");
  });
});

test("with no Wi-Fi adapter, a phone does it", async ({ page, app, computer, hotspot }) => {
  await Wifi.startWired(computer);
  await startWithAgent(page);
  const guide = page.getByRole("dialog");
  await startBinding(page, "引导配网");
  await button(guide, "允许并继续").click();
  await guide.getByText("用手机设置机器人").waitFor();
  await app.screenshot("phone");
  await hotspot.enterOtaUrl(await guide.getByRole("code").innerText());
  await hotspot.enterWifi(HOME_NETWORK, WIFI_PASSWORD);
  await button(guide, "输入激活码").click();
  await new Robot(hotspot.otaUrl).activate((code) => enterCode(page, code));
  await submit(guide, "完成");

  await test.step("on another Wi-Fi, the bound robot needs no code", async () => {
    await startBinding(page, "引导配网");
    await button(guide, "输入激活码").click();
    await button(guide, "它已经绑定过了").click();
    await guide.getByText("不用再绑定一次").waitFor();
    await app.screenshot("known");
    await submit(guide, "完成");
  });

  await test.step("switching the listener off leaves a warning", async () => {
    await button(page, "连接设置").click();
    await expect(guide.getByRole("code")).toHaveText(hotspot.otaUrl);
    await app.screenshot("address");
    await guide.getByRole("switch").click();
    await expect(guide.getByRole("switch")).not.toBeChecked();
    await submit(guide, "关闭");
    await page.getByText("机器人现在连不上这台电脑").waitFor();
    await app.screenshot("listener-off");
  });
});

test("setbacks leave the computer on its own network", async ({ page, app, computer, hotspot }) => {
  const wifi = await Wifi.start(computer);
  await wifi.addNetwork(SSID);
  await startWithAgent(page);
  const guide = page.getByRole("dialog");
  const untilHome = () => expect.poll(() => wifi.state()).toEqual(AT_HOME);

  await test.step("old firmware", async () => {
    hotspot.firmware = "old";
    await startBinding(page, "引导配网");
    await button(guide, "允许并继续").click();
    await button(guide, `连接 ${SSID}`).click();
    await guide.getByText("固件不能更换服务器").waitFor();
    await app.screenshot("old-firmware");
    await untilHome();
  });

  await test.step("an address that does not stick, and then cancelling", async () => {
    hotspot.firmware = "forgetful";
    await button(guide, "上一步").click();
    await button(guide, `连接 ${SSID}`).click();
    await button(guide, "同意并继续").click();
    await guide.getByRole("alert").waitFor();
    await app.screenshot("not-stored");
    await submit(guide, "关闭");
    await untilHome();
  });

  await test.step("a failed join, on the way back to the vendor", async () => {
    hotspot.firmware = "current";
    hotspot.otaUrl = "http://school.test:8601/xiaozhi/ota/";
    hotspot.isOpen = false;
    await wifi.refuse("join");
    await startBinding(page, "恢复为厂商服务");
    await button(guide, `连接 ${SSID}`).click();
    await guide.getByRole("alert").waitFor();
    await button(guide, "打开 Wi-Fi 设置").waitFor();
    await app.screenshot("join-by-hand");
    hotspot.isOpen = true;
    await button(guide, "恢复为厂商服务").click();
    await guide.getByText("机器人已改回厂商的服务").waitFor();
    expect(hotspot.otaUrl).toBe("");
    await untilHome();
  });
});
