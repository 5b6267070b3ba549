// A skill goes from the console to an agent, and then lives through what can befall a school.

import { expect } from "@playwright/test";
import type { PluginShelf } from "../../../ui/src/console/contract.ts";
import { type Relay, startRelay } from "../../doubles/relay/index.ts";
import { publishRelease, setPublished } from "../../host/support/plugins.ts";
import { HONG, HONG_NAME } from "../accounts/people.ts";
import { test as base } from "../school/console.ts";
import { PRINCIPAL } from "../support/school.ts";
import {
  AGENT,
  button,
  chooseServer,
  field,
  introduce,
  logIn,
  openCode,
  openLogin,
  setUpCode,
  submit,
} from "../support/steps.ts";
import {
  ACTS,
  actOf,
  close,
  confirm,
  expectFocusIn,
  openPlugin,
  openPlugins,
  perform,
  promptOfNextTurn,
  rowsOf,
} from "./page.ts";

const NAME = "实验报告";
const FIRST = "在学生要写实验报告时使用。";
const SECOND = "写实验报告或整理实验数据时使用。";
const skill = (description: string) =>
  Buffer.from(
    `---\nname: lab-report\ndescription: ${description}\nmetadata:\n  title: ${NAME}\n---\n\n# ${NAME}\n\n先写目的，再写步骤。不要编造数据。\n`,
  );

const test = base.extend<{ relay: Relay }>({
  relay: async ({ school }, use) => {
    const relay = await startRelay(school.address);
    await use(relay);
    await relay.close();
  },
});

test("a skill reaches the model only after all four acts", async ({
  app,
  page,
  desk,
  school,
  relay,
  model,
}) => {
  const admin = await school.admin();
  await school.addUser(HONG);
  const rows = rowsOf(page);
  const row = rows.filter({ hasText: NAME });
  const search = field(page, "搜索插件");
  const goTo = (address: string) => page.goto(new URL(`#${address}`, page.url()).href);
  const prompt = () => promptOfNextTurn(page, model);
  const editor = page.getByRole("dialog", { name: "编辑智能体" });
  const choice = editor.getByRole("checkbox", { name: /实验报告|lab-report/ });
  async function editSkills(): Promise<void> {
    await page.getByRole("link", { name: "项目设置" }).click();
    await button(page, `编辑 ${AGENT.name}`).click();
    await editor.getByText("高级设置").click();
    await choice.scrollIntoViewIfNeeded();
  }
  async function saveAgent(): Promise<void> {
    await submit(editor, "确定");
    await button(page, "保存项目配置").click();
    await page.getByText("有修改还没有保存").waitFor({ state: "hidden" });
  }

  await test.step("an administrator publishes it", async () => {
    await desk.page.goto(desk.address);
    await logIn(desk.page, PRINCIPAL);
    await desk.open("插件");
    await button(desk.page, "上传插件").click();
    const file = { name: "SKILL.md", mimeType: "", buffer: skill(FIRST) };
    await field(desk.page, "插件文件").setInputFiles(file);
    await submit(desk.page.getByRole("dialog", { name: `${NAME} 1.0.0` }), "发布");
  });

  await test.step("with no project it can be found, and old addresses are filters", async () => {
    await openLogin(page);
    await chooseServer(page, relay.address);
    await logIn(page, HONG);
    await introduce(page, HONG_NAME);
    await openCode(page);
    await openPlugins(page);
    await expect(row).toContainText("未获取");
    await app.screenshot("catalog");
    for (const [words, found] of [
      ["手感", "游戏手感"],
      ["ＬＡＢ", NAME],
    ] as const) {
      await search.fill(words);
      await expect(rows).toContainText([found]);
      await expect(rows).toHaveCount(1);
    }
    await page.reload();
    await expect(search).toHaveValue("ＬＡＢ");
    await row.press("Enter");
    await expect(actOf(page.getByRole("dialog"), "在项目中启用")).toContainText("新建项目");
    await app.screenshot("no-project");
    await page.keyboard.press("Escape");
    await expect(row).toBeFocused();

    for (const [address, filter, count] of [
      ["/plugin-marketplace", "官方", 6],
      ["/my-plugins", "我的", 0],
      ["/plugins?query=手感", "全部", 1],
      ["/project-plugins", "本项目", 0],
    ] as const) {
      await goTo(address);
      await expect(page.getByRole("radio", { name: filter })).toBeChecked();
      await expect(rows).toHaveCount(count);
    }
    await app.screenshot("empty");
  });

  await test.step("no act triggers the next, and only the last gives it to the model", async () => {
    await setUpCode(page, model.baseUrl);
    for (const [index, act] of ACTS.entries()) {
      expect(await prompt(), `before ${act}`).not.toContain(FIRST);
      const drawer = await openPlugin(page, NAME);
      await expect(drawer.getByRole("img", { name: "已完成" })).toHaveCount(index);
      await perform(drawer, act);
      await expectFocusIn(drawer);
      await app.screenshot(`act-${index + 1}`);
      await close(drawer);
    }
    await expect(row).toContainText("已生效");
    expect(await prompt()).toContain(FIRST);
  });

  await test.step("disabling keeps the assignment, through a save of the agent", async () => {
    const drawer = await openPlugin(page, NAME);
    await drawer.getByRole("switch").click();
    await drawer.getByText("不可用").waitFor();
    await close(drawer);
    await editSkills();
    await expect(choice).toBeChecked();
    await expect(choice).toHaveAccessibleName(/不可用.*还没有在项目中启用/);
    await app.screenshot("unavailable-skill");
    await field(editor, "职责说明").fill("帮我写报告");
    await saveAgent();
    expect(await prompt()).not.toContain(FIRST);
    await perform(await openPlugin(page, NAME), "在项目中启用");
    await expect(drawer.getByRole("checkbox", { name: AGENT.name })).toBeChecked();
    await close(drawer);
  });

  await test.step("one failing source leaves the others", async () => {
    await prompt();
    const mend = relay.spoil(/^GET \/api\/plugins$/, "unsent");
    await openPlugins(page);
    const notice = page.getByRole("status").filter({ hasText: "没能读取官方目录" });
    await expect(notice).not.toContainText("插件库");
    await expect(row).toContainText("已生效");
    await app.screenshot("failed-source");
    await publishRelease(admin, skill(SECOND));
    mend();
    await button(notice, "重试").click();
    await expect(notice).toBeHidden();
    await expect(row).toContainText("可更新");
  });

  await test.step("a changed key holds an update back until it has been compared", async () => {
    await school.restart(undefined, { WORKS_PLUGIN_SIGNING_KEY: "another key ".repeat(4) });
    expect(await prompt()).toContain(FIRST);
    await openPlugins(page);
    await button(page, "核对公钥").waitFor();
    await app.screenshot("changed-key");
    const drawer = await openPlugin(page, NAME);
    await button(drawer, "更新到 1.0.1").click();
    await expect(drawer.getByRole("alert")).toContainText(/[公密]钥/);
    await close(drawer);

    await button(page, "核对公钥").click();
    const review = page.getByRole("dialog", { name: "核对服务器的公钥" });
    await desk.page.reload();
    const offered = await field(desk.page, "签名公钥").innerText();
    await expect(review.getByRole("definition").first()).not.toHaveText(offered);
    await expect(review.getByRole("definition").last()).toHaveText(offered);
    await expect(review.getByRole("button", { name: "信任新公钥" })).toBeDisabled();
    await app.screenshot("compare-keys");
    await review.getByRole("checkbox").click();
    await submit(review, "信任新公钥");
  });

  await test.step("it is updated, read and rolled back", async () => {
    const drawer = await openPlugin(page, NAME);
    await button(drawer, "更新到 1.0.1").click();
    await button(drawer, "回退到 1.0.0").waitFor();
    await app.screenshot("updated");
    await button(drawer, "查看内容").click();
    const reader = page.getByRole("dialog", { name: `${NAME}的内容` });
    await expect(reader).toContainText(SECOND);
    await app.screenshot("text");
    await close(reader);
    await button(drawer, "回退到 1.0.0").click();
    await button(drawer, "更新到 1.0.1").waitFor();
    await close(drawer);
    expect(await prompt()).toContain(FIRST);
  });

  await test.step("withdrawn and removed, it is retained until the project lets go", async () => {
    const { plugins } = await admin.ask<PluginShelf>("GET", "/api/admin/plugins");
    for (const record of plugins.find(({ id }) => id === "lab-report")?.releases ?? [])
      await setPublished(admin, record, false);
    const drawer = await openPlugin(page, NAME);
    await drawer.getByText("已不再生效").waitFor();
    await app.screenshot("withdrawn");
    await button(drawer, "从本机移除").click();
    await app.screenshot("remove");
    await confirm(page, "从本机移除");
    await expectFocusIn(drawer);
    await button(drawer, "移出插件库").click();
    await confirm(page, "移出插件库");

    await page.getByRole("radio", { name: "本项目" }).click();
    await expect(rows).toHaveText([/项目保留.*不可用/]);
    await app.screenshot("retained-row");
    await rows.click();
    const retained = page.getByRole("dialog", { name: "lab-report" });
    await expect(retained.getByRole("checkbox", { name: AGENT.name })).toBeChecked();
    await app.screenshot("retained");
    await button(retained, "在项目中停用").click();
    await confirm(page, "在项目中停用");
    await retained.getByRole("checkbox", { name: AGENT.name }).click();
    await expect(retained).toBeHidden();
    await page.getByText("还没有在项目中启用插件").waitFor();
  });
});
