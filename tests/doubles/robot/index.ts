// A Xiaozhi robot as strict as firmware 2.4.2. What would crash, hang or confuse one is a `Fault`.

import { createHmac, randomBytes, randomUUID } from "node:crypto";
import { setTimeout as delay } from "node:timers/promises";
import { WebSocket } from "ws";
import type { Framing } from "./audio.ts";
import { insist } from "./fault.ts";
import { type Activation, readVersionReply, type VersionReply } from "./messages.ts";
import { type Mode, Talk } from "./talk.ts";
import { type DeviceTool, Tools } from "./tools.ts";

export { decode, encode, frame, SPEECH } from "./audio.ts";
export { Fault } from "./fault.ts";
export type { Answer, Talk } from "./talk.ts";

export const BOARD = "bread-compact-wifi";
export const FIRMWARE = "2.4.2";
/** The firmware waits three seconds. */
const POLL_MS = 200;

export interface RobotOptions {
  /** By default `auto`. */
  mode?: Mode;
  /** Overrides the version that check-version gives. */
  framing?: Framing;
  /** The desktop client py-xiaozhi. */
  isPython?: boolean;
  /** Burned into some chips. It makes the activation version 2. */
  serialNumber?: string;
  /** Goes into the body unescaped, so a quote breaks the JSON. */
  ssid?: string;
  /** The packets that wait to be played: 40, and 10 in firmware 1.6.2. */
  queue?: number;
  /** False for firmware before 1.7. */
  hasMcp?: boolean;
  /** Beside the usual ones. */
  tools?: DeviceTool[];
}

export class Robot {
  readonly mac = `02${randomBytes(5).toString("hex").replace(/../g, ":$&")}`;
  clientId: string = randomUUID();
  otaUrl: string;
  /** What it keeps in flash. */
  websocket: NonNullable<VersionReply["websocket"]> = {};
  /** Its volume and screen, and the calls that have reached it. */
  readonly tools: Tools;
  readonly #options: RobotOptions;
  readonly #talks: Talk[] = [];
  #challenge = "";

  constructor(otaUrl: string, options: RobotOptions = {}) {
    this.otaUrl = otaUrl;
    this.#options = options;
    this.tools = new Tools(options.tools);
  }

  /** What it does at boot. Gives what it is told to show, unless it is bound. */
  async checkVersion(): Promise<Activation | undefined> {
    const response = await this.#post(this.otaUrl, this.#description());
    const { websocket, activation } = readVersionReply(response.status, await response.text());
    Object.assign(this.websocket, websocket);
    this.#challenge = activation?.challenge ?? "";
    return activation;
  }

  /** Boots, and gives the digits that it speaks. */
  async code(): Promise<string> {
    const activation = await this.checkVersion();
    if (!activation) throw new Error("The robot is bound, and shows no code.");
    return activation.code;
  }

  /** Asks once whether its code has been typed. */
  async isActivated(): Promise<boolean> {
    const response = await this.#post(this.otaUrl.replace(/\/?$/, "/activate"), this.#proof());
    const { status } = response;
    insist(status === 200 || status === 202, `activate: ${status} ${await response.text()}`);
    return status === 200;
  }

  /** Boots, hands its code to `bind`, and polls until it is ready to talk. */
  async activate(bind: (code: string) => Promise<unknown>): Promise<void> {
    await bind(await this.code());
    while (!(await this.isActivated())) await delay(POLL_MS);
    insist(!(await this.checkVersion()), "200 with a code still issued loops for ever");
  }

  /** A flash erase keeps only the MAC. */
  erase(): void {
    this.clientId = randomUUID();
    this.websocket = {};
  }

  /** Opens a conversation. A refusal fails with "Unexpected server response: 401". */
  async connect(): Promise<Talk> {
    const { url, token = "", version = 1 } = this.websocket;
    insist(url, "the robot has been given no address");
    const { host, hostname } = new URL(url);
    insist(host === new URL(this.otaUrl).host, `${url} is not where the robot found the server`);
    const {
      mode = "auto",
      framing = version as Framing,
      isPython = false,
      queue = 40,
    } = this.#options;
    const socket = new WebSocket(url, {
      perMessageDeflate: false,
      headers: {
        // The firmware leaves the port out here.
        Host: hostname,
        ...(token && { Authorization: token.includes(" ") ? token : `Bearer ${token}` }),
        "Protocol-Version": `${framing}`,
        ...this.#identity(),
      },
    });
    const tools = this.#options.hasMcp === false ? undefined : this.tools;
    const talk = await Talk.over(socket, { mode, framing, isPython, queue, tools });
    this.#talks.push(talk);
    return talk;
  }

  /** Switches it off. Fails if any conversation met a fault. */
  [Symbol.dispose](): void {
    using ending = new DisposableStack();
    for (const talk of this.#talks.splice(0)) ending.defer(() => talk.hangUp());
  }

  #identity(): Record<string, string> {
    return { "Device-Id": this.mac, "Client-Id": this.clientId };
  }

  #post(url: string, body: string): Promise<Response> {
    const { isPython, serialNumber } = this.#options;
    const headers = {
      ...this.#identity(),
      ...(serialNumber && { "Serial-Number": serialNumber }),
      "Activation-Version": isPython ? "2.1.1" : serialNumber ? "2" : "1",
      "User-Agent": `${BOARD}/${FIRMWARE}`,
      "Accept-Language": "zh-CN",
      "Content-Type": "application/json",
    };
    return fetch(url, { method: "POST", headers, body, redirect: "manual" });
  }

  #description(): string {
    const { mac } = this;
    return JSON.stringify({
      version: 2,
      language: "zh-CN",
      flash_size: 16_777_216,
      minimum_free_heap_size: "8318916",
      mac_address: mac,
      uuid: this.clientId,
      chip_model_name: "esp32s3",
      application: { name: "xiaozhi", version: FIRMWARE, elf_sha256: "0".repeat(64) },
      partition_table: [{ label: "nvs", type: 1, subtype: 2, address: 36_864, size: 16_384 }],
      ota: { label: "ota_0" },
      display: { monochrome: true, width: 128, height: 32 },
      board: { type: BOARD, name: BOARD, ssid: "<ssid>", rssi: -55, channel: 6, mac },
    }).replace("<ssid>", () => this.#options.ssid ?? "三年二班");
  }

  #proof(): string {
    const { isPython, serialNumber } = this.#options;
    if (!isPython && !serialNumber) return "{}";
    const proof = {
      algorithm: "hmac-sha256",
      serial_number: serialNumber ?? `SN-${this.mac}`,
      challenge: this.#challenge,
      hmac: createHmac("sha256", this.mac).update(this.#challenge).digest("hex"),
    };
    return JSON.stringify(isPython ? { Payload: proof } : proof);
  }
}
