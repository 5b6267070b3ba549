// A vendor in Canvas's slots, and what its design agent answers.

import { randomUUID } from "node:crypto";
import { expect } from "@playwright/test";
import type { Shape } from "../../doubles/media/index.ts";
import type { Reply, Step } from "../../doubles/model/index.ts";
import type { VendorDouble } from "../../doubles/vendor/index.ts";
import type { Account } from "../../e2e/support/account.ts";
import { SCHOOL_MODEL } from "./services.ts";

const MODELS: Record<Shape, { image: string[]; video: string[] }> = {
  dashscope: { image: ["wan2.7-image"], video: ["wan2.7-t2v", "wan2.7-i2v"] },
  ark: { image: ["doubao-seedream-5-0-260128"], video: ["doubao-seedance-2-0-260128"] },
  openai: { image: ["gpt-image-2.6-flare"], video: [] },
};

/** Makes `vendor` a school's only one for chat, images and video, whatever the slots held. */
export async function fillSlots(
  admin: Account,
  vendor: VendorDouble,
  shape: Shape = "dashscope",
  models: { image?: string[]; video?: string[] } = {},
): Promise<void> {
  const baseUrl = { dashscope: vendor.dashScopeUrl, ark: vendor.arkUrl, openai: vendor.baseUrl };
  const draft = { provider: shape, baseUrl: baseUrl[shape], apiKey: vendor.key };
  const vendorId = randomUUID();
  await admin.ask("PUT", `/api/admin/vendors/${vendorId}`, draft);
  const slots = { chat: [SCHOOL_MODEL], ...MODELS[shape], ...models };
  for (const [ability, names] of Object.entries(slots)) {
    const picked = names.map((model) => ({ vendorId, model }));
    await admin.ask("PUT", `/api/admin/slots/${ability}`, picked);
  }
}

/** Generates in a new workspace of that name, through the server's routes. */
export async function makePictures(maker: Account, name: string, count: number): Promise<void> {
  const path = `/api/canvas/workspaces/${randomUUID()}`;
  const read = () => maker.ask<{ form: { version: number }; tasks: object[] }>("GET", path);
  await maker.ask("PUT", path, { name });
  const values = { subject: `${name}，远处有一条河`, style: "扁平插画", count };
  await maker.ask("POST", `${path}/edits`, {
    operationId: randomUUID(),
    baseVersion: (await read()).form.version,
    edits: Object.entries(values).map(([field, value]) => ({ type: "set", field, value })),
  });
  const quote = await maker.ask<{ id: string }>("POST", `${path}/quotes`, {
    operationId: randomUUID(),
  });
  await maker.ask("POST", `${path}/tasks`, { quoteId: quote.id });
  await expect.poll(read).toMatchObject({ tasks: [{ status: "done" }] });
}

type Value = string | number | string[] | null;

export interface Design {
  reply: string;
  /** What the user said, by field. */
  extracted?: Record<string, Value>;
  /** The agent's own ideas, by field. */
  suggestions?: Record<string, [value: Value, reason: string]>;
  question?: { text: string; choices: string[] };
}

/** For `vendor.script`. With a `gate`, the reply's words show and the rest waits for its release. */
export function designed(design: Design, gate?: string): Reply {
  const { reply, extracted = {}, suggestions = {}, question = null } = design;
  const json = JSON.stringify({
    reply,
    extracted: Object.entries(extracted).map(([field, value]) => ({ field, value })),
    suggestions: Object.entries(suggestions).map(([field, [value, reason]]) => ({
      field,
      value,
      reason,
    })),
    question,
  });
  const replyEnd = JSON.stringify({ reply }).length;
  const pause: Step[] = gate ? [{ gate }] : [];
  return {
    steps: [{ text: json.slice(0, replyEnd), chunk: 8 }, ...pause, { text: json.slice(replyEnd) }],
  };
}
