// An administrator looks after the marketplace, and pupils are offered only what is published.

import { expect } from "@playwright/test";
import { entriesOf, gbk, onWindows, zipOf } from "../../host/support/zips.ts";
import { HONG } from "../accounts/people.ts";
import { test } from "../school/console.ts";
import { PRINCIPAL } from "../support/school.ts";
import { button, field, logIn } from "../support/steps.ts";

const skill = (advice: string) =>
  `---\r\nname: lab-report\r\ndescription: 在学生要写实验报告时使用。\r\nmetadata:\r\n  title: 实验报告\r\n---\r\n\r\n${advice}\r\n`;
const FIRST = skill("不要编造数据。<!-- <b>这句也要看得见</b> -->");
const manifest = (fields: object) => JSON.stringify({ id: "lab-report", ...fields });

test("a skill is uploaded, read, published, replaced and withdrawn", async ({ desk, school }) => {
  const { page } = desk;
  await school.admin();
  await school.addUser(HONG);
  const pupil = await school.signIn(HONG);
  const offered = async () =>
    (await pupil.ask<{ pluginId: string; version: string }[]>("GET", "/api/plugins"))
      .filter(({ pluginId }) => pluginId === "lab-report")
      .map(({ version }) => version);
  const rows = desk.rows("插件").filter({ hasText: "实验报告" });
  const uploader = page.getByRole("dialog", { name: "上传插件" });
  const release = (version: string) => page.getByRole("dialog", { name: `实验报告 ${version}` });
  const choose = (name: string, content: string | Buffer) =>
    field(page, "插件文件").setInputFiles({ name, mimeType: "", buffer: Buffer.from(content) });
  async function upload(name: string, content: Buffer): Promise<void> {
    await button(page, "上传插件").click();
    await choose(name, content);
  }

  await page.goto(desk.address);
  await logIn(page, PRINCIPAL);
  await desk.open("插件");

  await test.step("it begins with the starter plugins, and shows the key that apps pin", async () => {
    await expect(desk.rows("插件")).toHaveText(Array(5).fill(/1\.0\.0.*已发布0 人/));
    const { publicKey } = await pupil.ask<{ publicKey: string }>("GET", "/api/plugins/key");
    expect((await field(page, "签名公钥").innerText()).replaceAll(" ", "")).toBe(publicKey);
    await button(page, "开发数据 1.0.0").click();
    await expect(page.getByRole("dialog")).toContainText(
      /在这台服务器上运行的工具.*data_configure/s,
    );
    await desk.screenshot("starter");
    await expect(page.locator(":focus")).toContainText("技能：data-service");
    await page.keyboard.press("Escape");
    await expect(page.locator(":focus")).toHaveAccessibleName("开发数据 1.0.0");
  });

  await test.step("a loose skill is a draft until it has been read and published", async () => {
    await upload("SKILL.md", gbk(FIRST));
    await expect(release("1.0.0").getByRole("region", { name: "技能" })).toContainText(FIRST);
    expect(await offered()).toEqual([]);
    await desk.screenshot("draft");
    await button(release("1.0.0"), "发布").click();
    await expect(rows).toHaveText([/已发布0 人/]);
    expect(await offered()).toEqual(["1.0.0"]);
    await pupil.ask("PUT", "/api/plugins/library/lab-report");
  });

  await test.step("a bad upload says why, and changes nothing", async () => {
    const zipped = (files: Record<string, string>) => zipOf(entriesOf(files));
    const withSkill = (files: Record<string, string>) => zipped({ "SKILL.md": FIRST, ...files });
    await button(page, "上传插件").click();
    await uploader.getByText("怎样写一个插件").click();
    await desk.screenshot("format");
    for (const [name, content, reason] of [
      ["笔记.md", "# 实验报告", "缺少说明"],
      ["太大.zip", Buffer.alloc(9 << 20), "超过了 8 MB"],
      ["没有技能.zip", zipped({ "说明.txt": "你好" }), "请把 SKILL.md 放在"],
      ["越界.zip", withSkill({ "../外面.txt": "你好" }), "指向插件以外"],
      ["写错.zip", withSkill({ "plugin.json": '{\n"id": “a”}' }), "第 2 行"],
      ["扩展.zip", withSkill({ "package.json": '{"pi":{"extensions":["a.ts"]}}' }), "Pi 扩展"],
      ["同一版.zip", withSkill({ "plugin.json": manifest({ version: "1.0.0" }) }), "1.0.0"],
    ] as const) {
      await choose(name, content);
      await expect(uploader.getByRole("alert")).toContainText(reason);
    }
    await desk.screenshot("refused");
    await choose("又传一次.md", gbk(FIRST));
    await expect(release("1.0.0")).toContainText("已经发布");
    await page.keyboard.press("Escape");
    await expect(rows).toHaveText([/已发布1 人/]);
  });

  await test.step("a ZIP is the next version, and a draft can be discarded", async () => {
    const files = { "报告/SKILL.md": skill("照着模板写。"), "报告/模板/表格.md": "| 次数 |" };
    await upload("报告.zip", zipOf(onWindows(files)));
    await expect(release("1.0.1")).toContainText("接替“实验报告”1.0.0");
    await release("1.0.1").getByText("个文件").click();
    await expect(release("1.0.1").getByText("模板/表格.md")).toBeVisible();
    await button(release("1.0.1"), "发布").click();

    await upload("SKILL.md", Buffer.from(skill("还没写完")));
    await button(release("1.0.2"), "丢弃草稿").click();
    await desk.confirm("丢弃");
    await expect(rows).toHaveText([/1\.0\.1.*当前版本/, /1\.0\.0.*已发布/]);
    expect(await offered()).toEqual(["1.0.1", "1.0.0"]);
  });

  await test.step("withdrawing says what becomes of its users, and can be undone", async () => {
    await desk.menu("实验报告 1.0.1", "下架");
    await expect(page.getByRole("alertdialog")).toContainText(/不再生效.*改用 1\.0\.0/);
    await desk.screenshot("withdraw");
    await desk.confirm("下架");
    await expect(rows).toHaveText([/已下架/, /当前版本/]);
    expect(await offered()).toEqual(["1.0.0"]);
    await desk.screenshot("releases");
    await desk.menu("实验报告 1.0.1", "重新发布");
    await expect(rows).toHaveText([/当前版本/, /已发布/]);
    expect(await offered()).toEqual(["1.0.1", "1.0.0"]);
  });

  await desk.open("操作日志");
  await expect(desk.rows("操作日志").filter({ hasText: "实验报告" })).toContainText(
    ["发布", "下架", "丢弃", "上传", "发布", "上传", "发布", "上传"].map((did) => `${did}了插件`),
  );
});
