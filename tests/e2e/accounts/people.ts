// The pupils of the accounts journey, and steps that its files share.

import { expect, type Page } from "@playwright/test";
import type { Scope } from "../support/locator.ts";
import type { School } from "../support/school.ts";
import { chooseServer, introduce, logIn, openLogin } from "../support/steps.ts";

export const HONG = { name: "xiaohong", password: "hong-de-mi-ma-1", phone: "13800138000" };
export const HONG_NAME = "李小红";

/** From the launcher of a fresh install to the launcher of a school's new pupil. */
export async function joinSchool(page: Scope, school: School): Promise<void> {
  await school.addUser(HONG);
  await openLogin(page);
  await chooseServer(page, school.address);
  await logIn(page, HONG);
  await introduce(page, HONG_NAME);
}

/** Waits for an error about `topic`. */
export async function refused(page: Page, topic: RegExp): Promise<void> {
  await expect(page.getByRole("alert").filter({ hasText: topic })).toBeVisible();
}
