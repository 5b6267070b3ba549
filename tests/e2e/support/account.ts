// Somebody who calls a Works Square's routes directly, and short ways to set a school up.

import { randomUUID } from "node:crypto";
import type { VendorDouble } from "../../doubles/vendor/index.ts";

type Ability = "chat" | "image" | "video" | "transcription" | "speech";

export class Account {
  readonly address: string;
  readonly token: string;

  static async signIn(address: string, username: string, password: string): Promise<Account> {
    const login = { username, password };
    const nobody = new Account(address, "");
    const reply = await nobody.ask<{ accessToken: string }>("POST", "/api/auth/login", login);
    return new Account(address, reply.accessToken);
  }

  private constructor(address: string, token: string) {
    this.address = address;
    this.token = token;
  }

  /** Bytes go as they are, and anything else as JSON. */
  fetch(method: string, path: string, body?: object): Promise<Response> {
    const isBytes = body instanceof Uint8Array;
    return fetch(this.address + path, {
      method,
      headers: {
        authorization: `Bearer ${this.token}`,
        "content-type": isBytes ? "application/octet-stream" : "application/json",
      },
      body: isBytes ? new Uint8Array(body) : JSON.stringify(body),
    });
  }

  /** The reply's JSON. Fails unless the server agrees. */
  async ask<T>(method: string, path: string, body?: object): Promise<T> {
    const response = await this.fetch(method, path, body);
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${text}`);
    return JSON.parse(text || "null");
  }

  /** As DashScope, which fills every empty slot. Gives its id; with that id it saves the key anew. */
  async addVendor(vendor: VendorDouble, id: string = randomUUID()): Promise<string> {
    const draft = { provider: "dashscope", baseUrl: vendor.dashScopeUrl, apiKey: vendor.key };
    await this.ask("PUT", `/api/admin/vendors/${id}`, draft);
    return id;
  }

  /** Leaves one model in a slot, or none. */
  async pick(
    ability: Ability,
    model?: { vendorId: string; model: string; [field: string]: unknown },
  ): Promise<void> {
    await this.ask("PUT", `/api/admin/slots/${ability}`, model ? [model] : []);
  }

  /** As in `changePerson("小红", { allowance: 5 })`. The other fields stay. */
  async changePerson(username: string, changes: object): Promise<void> {
    type People = { items: { id: string; username: string }[] };
    const search = new URLSearchParams({ search: username });
    const { items } = await this.ask<People>("GET", `/api/admin/people?${search}`);
    const person = items.find((item) => item.username === username);
    await this.ask("PUT", `/api/admin/people/${person?.id}`, { ...person, ...changes });
  }

  /** As in `changeClass("三年二班", { allowanceEach: 5 })`. The other fields stay. */
  async changeClass(name: string, changes: object): Promise<void> {
    const all = await this.ask<{ id: string; name: string }[]>("GET", "/api/admin/departments");
    const found = all.find((department) => department.name === name);
    await this.ask("PUT", `/api/admin/departments/${found?.id}`, { ...found, ...changes });
  }
}
