// A vendor behind this computer's own server, or behind a school's.

import { randomUUID } from "node:crypto";
import { expect } from "@playwright/test";
import type { VendorDouble } from "../../doubles/vendor/index.ts";
import { type App, type ChatOptions, PUPIL } from "./app.ts";
import type { Ability, AbilityState, VendorDraft } from "./bridge.ts";
import type { Chat } from "./chat.ts";

export const SCHOOL_MODEL = "qwen3.6-plus";

export function dashScopeAt(vendor: VendorDouble, changes?: Partial<VendorDraft>): VendorDraft {
  const { dashScopeUrl: baseUrl, key: apiKey } = vendor;
  return { provider: "dashscope", name: "", baseUrl, apiKey, ...changes };
}

/** Pastes a new double's key, as the administrator who is signed in. */
export async function addDashScope(app: App) {
  const [vendor, id] = [await app.startVendor(), randomUUID()];
  const services = await app.bridge.call("services.saveVendor", { id, draft: dashScopeAt(vendor) });
  return { vendor, id, services };
}

/** Signs `PUPIL` in at a new school that has a vendor. */
export async function joinSchool(app: App) {
  const [school, vendor] = await Promise.all([app.startSchool(), app.startVendor(), app.serve()]);
  const admin = await school.admin();
  const vendorId = await admin.addVendor(vendor);
  await school.addUser({ ...PUPIL, class: "七年级1班" });
  await app.signIn(PUPIL, school.address);
  return { school, admin, vendor, vendorId };
}

export async function gatewayChat(
  app: App,
  model: VendorDouble,
  options?: ChatOptions,
): Promise<Chat> {
  const accountId = "works-square";
  await app.bridge.subscribe("models.accounts", null).until(([first]) => first?.id === accountId);
  return app.chat({ model, accountId, modelId: SCHOOL_MODEL, ...options });
}

/** What is offered follows a change a moment later. */
export async function untilOffered(
  { bridge }: App,
  ability: Ability,
  state: AbilityState,
  advice = "",
): Promise<void> {
  const status = async () =>
    (await bridge.read("services.offer", null)).abilities.find((it) => it.ability === ability);
  const expected = { ability, state, advice: advice ? expect.stringContaining(advice) : null };
  await expect.poll(status, { timeout: 60_000 }).toEqual(expected);
}
