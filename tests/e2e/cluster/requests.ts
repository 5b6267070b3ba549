// What a client asks of a server, with no host in between to retry or to choose the node.

import { randomUUID } from "node:crypto";
import { expect } from "@playwright/test";
import type { FreshQuote, GenerationTask, Workspace } from "../../host/support/bridge.ts";
import { SCHOOL_MODEL } from "../../host/support/services.ts";
import type { Values } from "../../host/support/workspace.ts";
import type { Account } from "../support/account.ts";

export const CHINESE = /\p{Script=Han}/u;

/** As somebody who has not signed in. */
export function post(address: string, path: string, body: object): Promise<Response> {
  const headers = { "content-type": "application/json" };
  return fetch(address + path, { method: "POST", headers, body: JSON.stringify(body) });
}

export function complete(user: Account, content: string, fields?: object): Promise<Response> {
  const request = { model: SCHOOL_MODEL, messages: [{ role: "user", content }], ...fields };
  return user.fetch("POST", "/api/gateway/v1/chat/completions", request);
}

export async function bytesOf(reply: Promise<Response>): Promise<Buffer> {
  const response = await reply;
  if (!response.ok) throw new Error(`${response.url}: ${response.status} ${await response.text()}`);
  return Buffer.from(await response.arrayBuffer());
}

/** How many replies had each status. */
export async function tally(
  replies: (Response | Promise<Response>)[],
): Promise<Record<number, number>> {
  const counts: Record<number, number> = {};
  for (const reply of await Promise.all(replies)) {
    await reply.arrayBuffer();
    counts[reply.status] = (counts[reply.status] ?? 0) + 1;
  }
  return counts;
}

/** Sends `count` requests at once, to each of `targets` in turn. */
export function race<Target, Reply>(
  targets: readonly Target[],
  count: number,
  send: (target: Target) => Reply,
): Reply[] {
  return Array.from({ length: count / targets.length }, () => targets.map(send)).flat(1) as Reply[];
}

/** A Canvas workspace. Each step names the account, and so the node, that it goes through. */
export class Design {
  readonly id = randomUUID();
  readonly path = `/api/canvas/workspaces/${this.id}`;

  static async create(owner: Account, values: Values = {}): Promise<Design> {
    const design = new Design();
    await owner.ask("PUT", design.path, { name: "海报" });
    const { form } = await design.read(owner);
    const edits = Object.entries({ subject: "一只橘猫", ...values }).map(([field, value]) => ({
      type: "set",
      field,
      value,
    }));
    await owner.ask("POST", `${design.path}/edits`, {
      operationId: randomUUID(),
      baseVersion: form.version,
      edits,
    });
    return design;
  }

  read(owner: Account): Promise<Workspace> {
    return owner.ask("GET", this.path);
  }

  quote(owner: Account): Promise<FreshQuote> {
    return owner.ask("POST", `${this.path}/quotes`, { operationId: randomUUID() });
  }

  /** Without a quote, it gets one first. */
  async confirm(owner: Account, quote?: FreshQuote): Promise<GenerationTask> {
    const { id: quoteId } = quote ?? (await this.quote(owner));
    return owner.ask("POST", `${this.path}/tasks`, { quoteId });
  }

  /** Waits for its tasks to be done, and gives their works. */
  async works(owner: Account): Promise<Buffer[]> {
    const tasks = async () => (await this.read(owner)).tasks;
    const undone = async () => (await tasks()).filter(({ status }) => status !== "done");
    await expect.poll(undone, { timeout: 90_000 }).toEqual([]);
    const ids = (await tasks()).flatMap(({ assetIds }) => assetIds);
    return Promise.all(ids.map((id) => bytesOf(owner.fetch("GET", `${this.path}/assets/${id}`))));
  }
}
