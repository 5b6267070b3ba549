// Steps that the journeys through a conversation share.

import { crc32, deflateSync } from "node:zlib";
import { expect, type Locator, type Page } from "@playwright/test";
import { type Reply, startModelDouble } from "../../doubles/model/index.ts";
import { test as base } from "../support/browser.ts";
import { API_KEY } from "../support/fixtures.ts";
import { field, fillModelAccount, submit } from "../support/steps.ts";

/** The key of each model's account. Of these models, only the second sees images. */
export const KEYS = {
  "double-chat": API_KEY,
  "qwen3.6-plus": "sk-second-0123456789abcdef",
  "qwen3.8-max": "sk-third-0123456789abcdef",
};
export type ModelId = keyof typeof KEYS;

export const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  model: async ({}, use) => {
    const model = await startModelDouble({ keys: Object.values(KEYS), models: Object.keys(KEYS) });
    await use(model);
    await model.close();
  },
});

export const log = (page: Page): Locator => page.getByRole("log", { name: "对话记录" });
export const draft = (page: Page): Locator => page.getByLabel("消息", { exact: true });

/** Starts to answer, and goes on only when the gate is released. */
export function held(gate: string, before: string, after: string): Reply {
  return { steps: [{ text: before }, { gate }, { text: after }] };
}

export async function openConversation(page: Page, title: string): Promise<void> {
  await page.getByRole("navigation").getByRole("link", { name: title }).click();
  await expect(page.getByRole("heading", { level: 1 })).toContainText(title);
}

export async function startConversation(page: Page): Promise<void> {
  const before = page.url();
  await page.getByRole("navigation").getByRole("button", { name: "新建对话" }).click();
  await expect(page).not.toHaveURL(before);
  await page.getByText("今天想做点什么？").waitFor();
}

/** Adds an account with one model, and comes back to where the user was. */
export async function addModel(page: Page, url: string, id: ModelId): Promise<void> {
  const form = await fillModelAccount(page, url, KEYS[id]);
  await field(form, "名称").fill(`${id} 的账号`);
  await field(form, "模型 ID").fill(id);
  await submit(form, "保存");
  await page.goBack();
}

/** Opens one branch of the model menu. */
export async function openModelMenu(page: Page, branch: "模型" | "思考强度"): Promise<void> {
  await page.getByRole("button", { name: /^模型：/ }).click();
  await page.getByRole("menuitem", { name: new RegExp(`^${branch}`) }).press("ArrowRight");
}

export async function chooseModel(page: Page, id: ModelId): Promise<void> {
  await openModelMenu(page, "模型");
  await page.getByRole("menuitemradio", { name: id }).click();
  await expect(page.getByRole("button", { name: /^模型：/ })).toContainText(id);
  await expect(page.getByRole("menu")).toHaveCount(0);
}

function chunk(type: string, data: Buffer): Buffer {
  const bytes = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
  bytes.writeUInt32BE(data.length);
  bytes.writeUInt32BE(crc32(bytes.subarray(4, -4)), bytes.length - 4);
  return bytes;
}

/** A gradient, as a file to choose. Each `shade` gives other bytes. */
export function picture(name: string, shade: number) {
  const side = 240;
  const header = Buffer.from([0, 0, 0, side, 0, 0, 0, side, 8, 2, 0, 0, 0]);
  const row = (y: number) => [0, ...Array.from({ length: side }, (_, x) => [x, y, shade]).flat()];
  const pixels = Buffer.from(Array.from({ length: side }, (_, y) => row(y)).flat());
  const buffer = Buffer.concat([
    Buffer.from("89504e470d0a1a0a", "hex"),
    chunk("IHDR", header),
    chunk("IDAT", deflateSync(pixels)),
    chunk("IEND", Buffer.alloc(0)),
  ]);
  return { name, mimeType: "image/png", buffer };
}
