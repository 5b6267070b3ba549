// The shortest way to a workspace with works in it.

import type { VendorDouble } from "../../doubles/vendor/index.ts";
import { joinSchool } from "../accounts/people.ts";
import type { Scope } from "../support/locator.ts";
import type { School } from "../support/school.ts";
import { askForQuote, confirm, openCanvas, task } from "./studio.ts";

export async function openStudio(ui: Scope, school: School, vendor: VendorDouble): Promise<void> {
  await (await school.admin()).addVendor(vendor);
  await joinSchool(ui, school);
  await openCanvas(ui);
}

export async function generate(ui: Scope, what: string): Promise<void> {
  await askForQuote(ui);
  await confirm(ui);
  await task(ui, what).getByText("已完成").waitFor();
}
