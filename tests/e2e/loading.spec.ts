// What a start costs in JavaScript, which is the same on every machine.

import { gzipSync } from "node:zlib";
import { expect } from "@playwright/test";
import { test } from "./support/browser.ts";
import { button, createAccount, greeting, openCode, openLogin, USER } from "./support/steps.ts";

const MOST_LAUNCHER_BYTES = 200_000;
const APP_SCRIPT = "**/assets/start-*.js";
/** Each module, and a command that only its code calls. */
const MODULES = [
  ["Canvas", "canvas.say"],
  ["Robot", "robot.saveAgent"],
  ["Learning", "learning.download"],
  ["Code", "conversations.send"],
] as const;

test.use({ packaged: true });

test("the launcher loads little, and each module only when it is opened", async ({ app, page }) => {
  await openLogin(page);
  await createAccount(page);
  const bodies: Promise<Buffer>[] = [];
  page.on("response", (response) => {
    if (response.request().resourceType() === "script") bodies.push(response.body());
  });
  const loadedModules = async (): Promise<string[]> => {
    const code = Buffer.concat(await Promise.all(bodies));
    return MODULES.filter(([, command]) => code.includes(command)).map(([name]) => name);
  };

  await app.restart();
  await greeting(page, USER.name).waitFor();
  await page.waitForLoadState("networkidle");
  const gzipped = (await Promise.all(bodies)).reduce((sum, body) => sum + gzipSync(body).length, 0);
  console.log(`The launcher's JavaScript is ${gzipped} bytes, gzipped.`);
  expect(gzipped).toBeGreaterThan(0);
  expect(gzipped).toBeLessThanOrEqual(MOST_LAUNCHER_BYTES);
  expect(await loadedModules()).toEqual([]);

  for (const [name] of MODULES) {
    bodies.length = 0;
    await page.getByRole("link", { name: `Makelore ${name}｜` }).click();
    const home = page.getByRole("link", { name: `Makelore ${name}，返回首页` });
    await home.waitFor();
    expect(await loadedModules()).toEqual([name]);
    await home.click();
  }
});

test("the launcher works before the app has loaded, and says so if it never does", async ({
  page,
}) => {
  await button(page, "登录").waitFor();
  const loading = Promise.withResolvers<void>();
  await page.route(APP_SCRIPT, (route) => loading.promise.then(() => route.continue()), {
    times: 1,
  });
  await page.reload({ waitUntil: "commit" });
  await openCode(page);
  await expect(page.locator("[data-still]")).toBeVisible();
  loading.resolve();
  await button(page, "创建账号").waitFor();

  await test.step("a card keeps the keyboard's focus", async () => {
    const again = Promise.withResolvers<void>();
    await page.route(APP_SCRIPT, (route) => again.promise.then(() => route.continue()), {
      times: 1,
    });
    await page.evaluate(() => location.assign("#/"));
    await page.reload({ waitUntil: "commit" });
    const card = page.getByRole("link", { name: "Makelore Robot" });
    await card.focus();
    again.resolve();
    await button(page, "登录").waitFor();
    await expect(card).toBeFocused();
  });

  await page.route(APP_SCRIPT, (route) =>
    route.fulfill({ contentType: "text/javascript", body: "throw new Error('坏了')" }),
  );
  // Or the error, which is meant, would fail the journey.
  await page.addInitScript(() => addEventListener("error", (event) => event.preventDefault()));
  await page.reload();
  await expect(page.getByRole("alert")).toContainText("Makelore 没能启动");
  await expect(page.getByRole("alert")).toContainText("坏了");
});
