// Conversations that are long, that run at once, and that lose their agent server.

import { join } from "node:path";
import { expect } from "@playwright/test";
import { textOf } from "../../doubles/model/index.ts";
import { CODE, lengthen } from "../../host/support/history.ts";
import { say } from "../../host/support/replies.ts";
import { isAgentServer, kill } from "../support/processes.ts";
import { answered, button, PROJECT, send, setUpConversation, signIn } from "../support/steps.ts";
import {
  addModel,
  chooseModel,
  draft,
  held,
  KEYS,
  log,
  openConversation,
  startConversation,
  test,
} from "./chat.ts";

test("2,000 messages stay a small page, while three answers stream", async ({
  app,
  page,
  model,
  computer,
}) => {
  const turns = log(page).getByRole("article");
  const question = (n: number) => log(page).getByText(`第${n}问`, { exact: true });
  await setUpConversation(page, model.baseUrl);
  model.script([say("好。")]);
  await send(page, "很长的对话");
  await answered(page, "好。");
  const id = page.url().split("/").at(-1);
  await app.quit();
  lengthen(join(computer.projectsDir, PROJECT, `.makelore/sessions/${id}.jsonl`), 999);
  await app.start();
  await signIn(page);

  await test.step("it opens at its end, and earlier turns come without a jump", async () => {
    await expect(question(999)).toBeInViewport();
    await expect(turns).toHaveCount(60);
    await button(page, "加载更早的内容").waitFor();
    await log(page).evaluate((area) => area.scrollTo(0, 0));
    await button(page, "回到最新").waitFor();
    const before = await question(940).boundingBox();
    await button(page, "加载更早的内容").click();
    await expect(turns).toHaveCount(110);
    expect((await question(940).boundingBox())?.y).toBeCloseTo(before?.y ?? 0, -1);
    await button(page, "回到最新").click();
    await expect(turns).toHaveCount(60);
  });

  await test.step("typing and switching go on during three streams", async () => {
    const titles = ["很长的对话", "第二路", "第三路"];
    for (const title of titles) {
      if (title !== titles[0]) await startConversation(page);
      const flow = { text: CODE.repeat(40), chunk: 8, delayMs: 20 };
      const steps = [{ text: "开始写。\n\n" }, { gate: "flow" }, flow, { gate: "end" }];
      model.script([{ when: title, steps: [...steps, { text: `${title}写完了` }] }]);
      await send(page, title);
      await log(page).getByText("开始写。").waitFor();
    }
    model.release("flow");
    for (const title of titles) {
      await openConversation(page, title);
      await draft(page).pressSequentially(`边看边给${title}打字`);
    }
    await openConversation(page, "很长的对话");
    await expect(turns.last()).toContainText("draw(i)");
    await app.screenshot("three-streams");
    model.release("end");
    for (const title of titles.toReversed()) {
      await openConversation(page, title);
      await answered(page, `${title}写完了`);
      await expect(draft(page)).toHaveValue(`边看边给${title}打字`);
    }
    await expect(turns).toHaveCount(60);
    expect(await page.locator("*").count()).toBeLessThan(10_000);
  });

  await test.step("a search leads far back without drawing everything since", async () => {
    await page.getByRole("navigation").getByRole("button", { name: "搜索" }).click();
    await page.getByRole("dialog").getByRole("combobox").fill("第123问");
    await page.getByRole("option", { name: "第123问" }).click();
    await expect(log(page).locator("[aria-current]")).toContainText("第123问");
    await expect(question(123)).toBeInViewport();
    await expect(turns).toHaveCount(61);
    await app.screenshot("search-hit");
    await button(page, "加载之后的内容").click();
    await expect(turns).toHaveCount(111);
    await expect(question(173)).toBeInViewport();
    await button(page, "回到最新").click();
    await expect(log(page).getByText("很长的对话写完了")).toBeInViewport();
  });
});

test("three conversations overlap with their own keys, and outlive their agent server", async ({
  app,
  page,
  model,
}) => {
  const chats = [
    ["做点名器", "double-chat"],
    ["做计时器", "qwen3.6-plus"],
    ["做抽奖盘", "qwen3.8-max"],
  ] as const;
  await setUpConversation(page, model.baseUrl);
  for (const [title, id] of chats) {
    if (id !== "double-chat") {
      await addModel(page, model.baseUrl, id);
      await startConversation(page);
      await chooseModel(page, id);
    }
    model.script([{ when: title, ...held(title, `正在${title}`, "，做好了") }]);
    await send(page, title);
    await log(page).getByText(`正在${title}`).waitFor();
  }
  await app.screenshot("overlapping");
  const sent = (await model.requests()).map(({ key, body }) => [
    key,
    body?.messages.slice(1).map(textOf),
  ]);
  expect(sent).toEqual(chats.map(([title, id]) => [KEYS[id], [title]]));

  await test.step("one ends while the others go on", async () => {
    model.release("做抽奖盘");
    await answered(page, "正在做抽奖盘，做好了");
    await expect(page.getByRole("navigation").getByLabel("正在运行")).toHaveCount(2);
  });

  await test.step("the server dies under two answers, and nothing is sent again", async () => {
    const servers = app.processes().filter(isAgentServer);
    expect(servers).toHaveLength(1);
    for (const { pid } of servers) kill(pid);
    for (const title of ["做点名器", "做计时器"]) {
      await openConversation(page, title);
      await expect(log(page).getByRole("alert")).toContainText(/智能体|没有完成/);
    }
    await app.screenshot("server-killed");
    expect(await model.requests()).toHaveLength(3);
  });

  await test.step("all three go on, on one new server", async () => {
    for (const [title, id] of chats) {
      model.script([say(`${title}接上了`)]);
      await openConversation(page, title);
      await send(page, "接着做");
      await answered(page, `${title}接上了`);
      expect((await model.requests()).at(-1)?.key).toBe(KEYS[id]);
    }
    expect(app.processes().filter(isAgentServer)).toHaveLength(1);
  });
});
