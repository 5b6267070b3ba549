// Asks the host for the key of each request, so that a long run outlives any one token.

import type { Emit } from "./protocol.ts";

export class HostKeys {
  readonly #emit: Emit;
  #waiting: ((key: string | null) => void)[] = [];

  constructor(emit: Emit) {
    this.#emit = emit;
  }

  next(): Promise<string | null> {
    return new Promise((resolve) => {
      this.#waiting.push(resolve);
      this.#emit({ type: "needKey" });
    });
  }

  /** Any key is as good as the next, so one answer serves all who wait. */
  supply(key: string | null): void {
    for (const resolve of this.#waiting.splice(0)) resolve(key);
  }
}
