// axe on the first screens. `MAKELORE_AXE=1` runs it at every screenshot of every journey.

import { expect } from "@playwright/test";
import { expectAccessible, findings, isSerious } from "./support/accessibility.ts";
import { test } from "./support/browser.ts";
import { button, createAccount, openCode, openLogin } from "./support/steps.ts";

test("axe passes the first screens, and reports faults planted in one", async ({ page }) => {
  await button(page, "登录").waitFor();
  await expectAccessible(page, "launcher");
  await openLogin(page);
  await button(page, "创建账号").waitFor();
  await expectAccessible(page, "first-account");
  await createAccount(page);
  await openCode(page);
  await page.getByRole("button", { name: "账号：" }).click();
  await expect(page.getByRole("menu")).toBeFocused();
  await expectAccessible(page, "menu");

  await test.step("the focus guards, which axe is told to skip, never keep the focus", async () => {
    await expect(page.locator("[data-base-ui-focus-guard]").first()).toBeAttached();
    await page.keyboard.press("Tab");
    await page.getByRole("menu").waitFor({ state: "hidden" });
    await expect(page.locator("[data-base-ui-focus-guard]:focus")).toHaveCount(0);
  });

  await page.getByRole("main").evaluate((main) => {
    main.insertAdjacentHTML(
      "afterbegin",
      `<button id="nameless"></button><p id="pale">太浅的字</p><p id="fading">正在出现的字</p>`,
    );
    document.getElementById("pale")?.style.setProperty("color", "#ccc");
    document.getElementById("fading")?.animate({ opacity: [0.1, 0.2, 1] }, 1500);
  });
  const serious = (await findings(page)).filter(isSerious);
  expect(serious.map(({ rule, element }) => [rule, element.split(" ")[0]])).toEqual([
    ["button-name", "#nameless"],
    ["color-contrast", "#pale"],
  ]);
});
