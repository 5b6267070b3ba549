// The page that a Xiaozhi robot serves on its hotspot, after `78/esp-wifi-connect` 3.2.2.

import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import { Loopback } from "../loopback.ts";

/** The firmware reads it back into a buffer of this size. */
const URL_BYTES = 256;
const RADIO = { max_tx_power: 80, remember_bssid: false, sleep_mode: true };

export interface Post {
  path: string;
  body: unknown;
  /** `user` for what `enterWifi` sends, which stands for the user's browser. */
  by: "user" | "app";
}

export async function startHotspotDouble(): Promise<HotspotDouble> {
  const server = createServer();
  const double = new HotspotDouble(await Loopback.listen(server));
  server.on("request", (request, response) => {
    double.answer(request, response).catch(() => response.destroy());
  });
  return double;
}

export class HotspotDouble {
  /** `old` has no advanced options, and `forgetful` reports success but stores nothing. */
  firmware: "current" | "old" | "forgetful" = "current";
  /** Empty means the vendor's cloud. */
  otaUrl = "";
  /** Whether the computer can reach it. The port stays ours either way. */
  isOpen = true;
  /** Whether something else has its address, and answers every request with a login page. */
  isRouter = false;
  readonly posts: Post[] = [];
  /** Each request as `GET /path`, the unanswered ones too. */
  readonly requests: string[] = [];
  readonly #loopback: Loopback;

  constructor(loopback: Loopback) {
    this.#loopback = loopback;
  }

  get url(): string {
    return this.#loopback.origin;
  }

  /** What the user does on the page. The robot then closes its hotspot. */
  async enterWifi(ssid: string, password: string): Promise<void> {
    await this.#postAsUser("/submit", { ssid, password });
  }

  /** What the user does under the page's advanced options. */
  async enterOtaUrl(url: string): Promise<void> {
    await this.#postAsUser("/advanced/submit", { ota_url: url, ...RADIO });
  }

  async answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { method, url: path = "", headers } = request;
    const route = `${method} ${path}`;
    this.requests.push(route);
    if (!this.isOpen) throw new Error("the hotspot is closed");
    const body = method === "POST" ? JSON.parse(await text(request)) : undefined;
    const by = headers["user-agent"] === "user" ? "user" : "app";
    if (body) this.posts.push({ path, body, by });

    const json = (value: object) =>
      response.setHeader("content-type", "application/json").end(JSON.stringify(value));
    response.setHeader("connection", "close");
    if (this.isRouter) {
      response.setHeader("content-type", "text/html").end("<title>路由器登录</title>");
    } else if (route === "GET /") {
      response.setHeader("content-type", "text/html").end("<title>Network Configuration</title>");
    } else if (route === "POST /submit") {
      this.isOpen = false;
      json({ success: true });
    } else if (route === "GET /advanced/config" && this.firmware !== "old") {
      json({ ota_url: this.otaUrl || undefined, ...RADIO });
    } else if (route === "POST /advanced/submit" && this.firmware !== "old") {
      this.#store(body.ota_url);
      json({ success: true });
    } else {
      response.writeHead(404).end("Nothing matches the given URI");
    }
  }

  close(): Promise<void> {
    return this.#loopback.close();
  }

  #store(url: unknown): void {
    if (typeof url !== "string" || this.firmware === "forgetful") return;
    this.otaUrl = Buffer.byteLength(url) < URL_BYTES ? url : "";
  }

  async #postAsUser(path: string, body: object): Promise<void> {
    const headers = { "user-agent": "user", "content-type": "application/json" };
    const request = { method: "POST", headers, body: JSON.stringify(body) };
    const response = await fetch(this.url + path, request);
    if (!response.ok) throw new Error(`${path}: ${response.status}`);
  }
}
