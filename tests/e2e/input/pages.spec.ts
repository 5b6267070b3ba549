// Markup in every name, title and reply is shown as it was written, in the app and in the console.

import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, type Page } from "@playwright/test";
import type { LessonRecord } from "../../../ui/src/console/contract.ts";
import { Robot } from "../../doubles/robot/index.ts";
import type { VendorDouble } from "../../doubles/vendor/index.ts";
import { designed } from "../../host/support/canvas.ts";
import { publishRelease, releaseOf } from "../../host/support/plugins.ts";
import { createWork, submitVersion } from "../../host/support/publish.ts";
import { ask, say, use, write } from "../../host/support/replies.ts";
import { otaUrlOf, RobotAgent } from "../../host/support/robot.ts";
import { test } from "../school/console.ts";
import type { Account } from "../support/account.ts";
import { PRINCIPAL } from "../support/school.ts";
import {
  answered,
  button,
  chooseServer,
  composer,
  dialog,
  field,
  fillAgent,
  fillProject,
  greeting,
  logIn,
  openCode,
  openLogin,
  send,
  submit,
} from "../support/steps.ts";
import { unzip } from "../support/zip.ts";
import { MARK, PRINTABLE } from "./awkward.ts";
import { EXHIBIT, LESSON, PAGE, PICTURE } from "./records.ts";

const TEXT = PRINTABLE.markup;
const LONGER = `${TEXT} ${PRINTABLE.script}`;
/** What either would become if a page took it for HTML. */
const INJECTED = `s:has-text("${MARK}"), [onerror]`;

/** Waits until the text shows at least so often, and fails if any of it has become an element. */
async function expectLiteral(page: Page, times = 1): Promise<void> {
  const shown = async () => (await page.locator("main").last().innerText()).split(TEXT).length - 1;
  await expect.poll(shown, page.url()).toBeGreaterThanOrEqual(times);
  await expect(page.locator(INJECTED)).toHaveCount(0);
}

function forbidDialogs(page: Page): void {
  page.on("dialog", (shown) => {
    expect.soft(shown.type(), "a dialog of the browser's").toBe("beforeunload");
    void shown.accept();
  });
}

test.use({ keyring: false });

test("the console shows markup as text, and exports no formula @slow", async ({
  desk,
  school,
  vendor,
  computer,
}) => {
  const { page } = desk;
  forbidDialogs(page);
  const admin = await school.admin();
  await fill(admin, vendor);
  await admin.ask("POST", "/api/admin/tenants", { name: TEXT, administrator: "another" });
  await page.goto(desk.address);
  await logIn(page, PRINCIPAL);

  await test.step("a roster", async () => {
    await desk.open("导入名单");
    const names = [TEXT, PRINTABLE.formula, PRINTABLE.quotes];
    const quoted = (text: string) => `"${text.replaceAll('"', '""')}"`;
    const rows = names.map((name, index) => [name, `00${index}`, TEXT].map(quoted).join());
    const buffer = Buffer.from(["姓名,学号,班级", ...rows].join("\r\n"));
    await field(page, "名单文件").setInputFiles({
      name: `${TEXT}.csv`,
      mimeType: "text/csv",
      buffer,
    });
    await expectLiteral(page);
    await button(page, "导入 3 人").click();
    await expect(desk.rows("初始密码")).toContainText(names);
    const book = unzip(computer, (await desk.download("导出表格")).bytes);
    const part = (name: string) => readFileSync(join(book, "xl", name), "utf8");
    expect(part("sharedStrings.xml")).toContain(`<t>=1+1&amp;"${MARK}"</t>`);
    expect(part("worksheets/sheet1.xml")).not.toContain("<f>");
    await submit(dialog(page, "初始密码"), "完成");
  });

  const cells = {
    成员: 4,
    班级: 1,
    用量: 1,
    问答记录: 2,
    保存的项目: 1,
    作品审核: 1,
    提示词博物馆: 2,
    学习项目: 1,
    插件: 1,
    模型与服务: 1,
    操作日志: 5,
    组织: 1,
  };
  for (const [title, times] of Object.entries(cells)) {
    await desk.open(title);
    await expectLiteral(page, times);
  }
  await desk.open("操作日志");
  await desk.screenshot("audit");

  await desk.open("成员");
  await field(page, "搜索成员").fill("%");
  await expect(desk.rows("成员")).toHaveCount(0);
  await field(page, "搜索成员").fill(PRINTABLE.quotes);
  await expect(desk.rows("成员")).toHaveCount(1);
});

test("the app shows markup as text @slow", async ({ app, page, school, vendor }) => {
  forbidDialogs(page);
  const admin = await school.admin();
  const { workspaceId, lessonId, agentId } = await fill(admin, vendor);
  await openLogin(page);
  await chooseServer(page, school.address);
  await logIn(page, PRINCIPAL);
  await expectLiteral(page);

  await test.step("Code", async () => {
    await openCode(page);
    await submit(await fillProject(page), "创建");
    const form = await fillAgent(page);
    await field(form, "名称").fill(TEXT);
    await field(form, "职责说明").fill(LONGER);
    await submit(form, "创建智能体");
    await composer(page).waitFor();
    const file = `${PRINTABLE.script}.txt`;
    const question = ask({ kind: "select", title: LONGER, options: [TEXT, "不"] });
    vendor.script([
      use({ reasoning: LONGER }, write(file, LONGER), question),
      say(`${PRINTABLE.script} 完了`),
    ]);
    await send(page, LONGER);
    await page.getByText("不", { exact: true }).waitFor();
    await expectLiteral(page, 3);
    await app.screenshot("question");
    await page.getByText("不", { exact: true }).click();
    await answered(page, `${PRINTABLE.script} 完了`);
    await page.getByText("查看改动").click();
    await page.getByText(file).first().waitFor();
    await expectLiteral(page, 2);
    await app.screenshot("code");
  });

  const addresses = {
    plugins: ["/code/plugins", 2],
    canvas: [`/canvas/workspaces/${workspaceId}`, 5],
    museum: ["/canvas/museum", 3],
    robot: [`/robot?agent=${agentId}`, 2],
    catalog: ["/learning", 3],
    lesson: [`/learning/projects/${lessonId}`, 3],
  } as const;
  for (const [name, [address, times]] of Object.entries(addresses)) {
    // By way of the launcher, so that the last page's text is not counted.
    await page.goto(page.url().replace(/#.*/, "#/"));
    await greeting(page, TEXT).waitFor();
    await page.goto(page.url().replace(/#.*/, `#${address}`));
    await expectLiteral(page, times);
    await app.screenshot(name);
    if (name !== "robot") continue;
    await page.getByRole("radio", { name: "聊天记录" }).click();
    await expect(page.getByRole("region", { name: "聊天记录" })).toContainText(LONGER);
    await expectLiteral(page);
  }
});

/** Puts the text into a record of each kind. */
async function fill(admin: Account, vendor: VendorDouble) {
  const [workspaceId, lessonId] = [randomUUID(), randomUUID()];
  const named = `name=${encodeURIComponent(TEXT)}`;
  const draft = {
    provider: "dashscope",
    name: TEXT,
    baseUrl: vendor.dashScopeUrl,
    apiKey: vendor.key,
  };
  await admin.ask("PUT", `/api/admin/vendors/${randomUUID()}`, draft);
  await admin.changePerson(PRINCIPAL.name, { name: TEXT });

  const messages = [true, false].map((fromUser) => ({ fromUser, text: LONGER }));
  const observations = [{ conversationId: "talk", projectName: TEXT, title: TEXT, messages }];
  await admin.ask("PUT", "/api/profile", { details: { name: TEXT }, observations });
  await admin.ask("PUT", `/api/saved-projects?${named}`, LESSON);
  const work = await createWork(admin, { title: TEXT, summary: LONGER });
  await submitVersion(admin, work, PAGE);
  const manifest = JSON.stringify({ id: "markup", name: TEXT, summary: LONGER });
  await publishRelease(
    admin,
    releaseOf("markup", JSON.stringify(LONGER), { "plugin.json": manifest }),
  );

  const exhibit = `/api/admin/museum/prompts/${randomUUID()}`;
  const fields = Object.fromEntries(Object.keys(EXHIBIT).map((name) => [name, TEXT]));
  const { revision } = await admin.ask<{ revision: number }>("PUT", exhibit, {
    ...fields,
    medium: "image",
    revision: 0,
  });
  await admin.ask("POST", `${exhibit}/review`, { publish: true, revision });

  const lesson = `/api/admin/learning/projects/${lessonId}`;
  const uploaded = await admin.ask<LessonRecord>("PUT", `${lesson}/archive?${named}`, LESSON);
  await admin.ask("PUT", lesson, {
    ...uploaded,
    title: TEXT,
    summary: LONGER,
    tags: [TEXT],
    readme: "让它跳。",
  });
  await admin.ask("POST", `${lesson}/release`, { publish: true });

  const workspace = `/api/canvas/workspaces/${workspaceId}`;
  await admin.ask("PUT", workspace, { name: TEXT });
  await admin.ask("PUT", `${workspace}/assets/${randomUUID()}?${named}`, PICTURE);
  const question = { text: LONGER, choices: [TEXT, "不"] };
  vendor.script([
    designed({
      reply: LONGER,
      extracted: { subject: LONGER },
      suggestions: { style: [TEXT, LONGER] },
      question,
    }),
  ]);
  const run = await admin.ask<{ id: string }>("POST", `${workspace}/runs`, {
    operationId: "first",
    text: LONGER,
  });
  await admin.ask("GET", `${workspace}/runs/${run.id}?wait=25`);

  const agent = await RobotAgent.create(admin, { name: TEXT, persona: LONGER });
  const deviceId = await agent.adopt(new Robot(otaUrlOf(admin)));
  await agent.change(deviceId, { type: "rename", alias: TEXT });
  vendor.script([say(LONGER)]);
  await (
    await admin.fetch("POST", `${agent.path}/trials?turnId=first`, Buffer.from(LONGER))
  ).text();
  return { workspaceId, lessonId, agentId: agent.id };
}
