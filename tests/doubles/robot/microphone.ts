// The room as the robot hears it: a packet every frame, in real time, silent unless someone speaks.

import type { Sound } from "../wav.ts";
import { encode, silence } from "./audio.ts";

/** A sound, or a pause in milliseconds. */
export type Utterance = (Sound | number)[];

export class Microphone {
  readonly #frameMs: number;
  readonly #deliver: (packet: Buffer) => void;
  readonly #waiting: { packet: Buffer; done?: () => void }[] = [];
  #due = performance.now();
  #timer: NodeJS.Timeout | undefined;

  constructor(frameMs: number, deliver: (packet: Buffer) => void) {
    this.#frameMs = frameMs;
    this.#deliver = deliver;
  }

  start(): void {
    this.#due = performance.now();
    this.#tick();
  }

  /** Returns when the last packet has been heard. */
  hear(utterance: Utterance): Promise<void> {
    const packets = utterance.flatMap((part) =>
      typeof part === "number"
        ? Array.from({ length: Math.ceil(part / this.#frameMs) }, () => silence(this.#frameMs))
        : encode(part, this.#frameMs),
    );
    return new Promise((done) => {
      for (const [index, packet] of packets.entries())
        this.#waiting.push(index === packets.length - 1 ? { packet, done } : { packet });
    });
  }

  stop(): void {
    clearTimeout(this.#timer);
    for (const { done } of this.#waiting.splice(0)) done?.();
  }

  #tick(): void {
    for (; this.#due <= performance.now(); this.#due += this.#frameMs) {
      const next = this.#waiting.shift();
      this.#deliver(next?.packet ?? silence(this.#frameMs));
      next?.done?.();
    }
    this.#timer = setTimeout(() => this.#tick(), Math.ceil(this.#due - performance.now())).unref();
  }
}
