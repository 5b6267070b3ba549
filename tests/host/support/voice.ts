// One press of the microphone button.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import type { App } from "./app.ts";
import type { Bridge, Feed, Streams } from "./bridge.ts";

export class Recording {
  readonly feed: Feed<Streams["voice.record"]["event"]>;
  readonly #bridge: Bridge;
  readonly #at = { recordingId: randomUUID() };

  constructor({ bridge }: App) {
    this.#bridge = bridge;
    this.feed = bridge.subscribe("voice.record", { ...this.#at, module: "code" });
  }

  async lasting(seconds: number): Promise<this> {
    await this.feed.until((event) => event.type === "listening" && event.seconds >= seconds);
    return this;
  }

  /** Gives the text. */
  async finish(): Promise<string> {
    await this.#bridge.call("voice.finish", this.#at);
    const last = await this.feed.last();
    assert.ok(last?.type === "done");
    return last.text;
  }
}
