// What only the real window can show: a link from the system, and sound through its own engine.

import { expect } from "@playwright/test";
import { RobotAgent, scriptTurn } from "../../host/support/robot.ts";
import { HONG, HONG_NAME } from "../accounts/people.ts";
import { outcomeOf } from "../support/processes.ts";
import { chooseServer, introduce, logIn, send } from "../support/steps.ts";
import { test } from "../support/window.ts";
import { agentTitle, spoken } from "./steps.ts";

test("a link opens its agent, whose answer is heard", async ({ app, computer, school, vendor }) => {
  await (await school.admin()).addVendor(vendor);
  await school.addUser(HONG);
  const hong = await school.signIn(HONG);
  const first = await RobotAgent.create(hong, { name: "小星" });
  const second = await RobotAgent.create(hong, { name: "小月" });

  async function follow(agentId: string): Promise<void> {
    const link = `makelore://robot?agent=${agentId}`;
    const { code, stderr } = await outcomeOf(computer.start(computer.program("makelore"), [link]));
    expect(code, stderr).toBe(0);
  }

  await test.step("a link that came before the login opens after it", async () => {
    await app.getByRole("heading", { name: "一念成光，万物可创。" }).waitFor();
    await follow(second.id);
    await chooseServer(app, school.address);
    await logIn(app, HONG);
    await introduce(app, HONG_NAME);
    await agentTitle(app, "小月").waitFor();
  });

  await test.step("another's link is explained, and one's own switches agent", async () => {
    await follow((await RobotAgent.create(await school.admin())).id);
    await app.getByText("你的账号里没有这个智能体").waitFor();
    await app.screenshot("not-yours");
    await follow(first.id);
    await agentTitle(app, "小星").waitFor();
  });

  await test.step("the answer's sound plays to its end", async () => {
    const sounds = await app.listen();
    scriptTurn(vendor, "早上好", "[happy]早上好，今天想聊点什么？");
    await send(app, "早上好");
    await spoken(app, "今天想聊点什么？");
    expect((await sounds())?.at(-1)?.seconds).toBeGreaterThan(0.3);
    await app.screenshot("trial");
  });
});
