// The robot's playback queue, worked out from when packets arrive. It needs no timer.

/** The firmware changes state on another task, a little after `tts start`. */
const ENTERING_MS = 40;

/** When a message came. A stalled test process reads late, which must not count as a drop. */
export interface Arrival {
  at: number;
  earliest: number;
}

const beats = [0, 0, 0];
setInterval(() => {
  beats.shift();
  beats.push(performance.now());
}, 5).unref();

/** Of a message that is being read now. Timers run before sockets, so the last beat proves nothing. */
export function arrival(): Arrival {
  return { at: performance.now(), earliest: beats[0] ?? 0 };
}

/** `late` is played too, but after the queue had run dry. */
export type Fate = "played" | "late" | "dropped";

export class Speaker {
  #speaksFrom = Number.POSITIVE_INFINITY;
  #endsAt: number | undefined;
  readonly #capacity: number;

  /** In packets. */
  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  /** When all that is queued will have been played. */
  get endsAt(): number {
    return this.#endsAt ?? 0;
  }

  start({ earliest }: Arrival): void {
    this.#speaksFrom = earliest + ENTERING_MS;
    this.#endsAt = undefined;
  }

  stop(): void {
    this.#speaksFrom = Number.POSITIVE_INFINITY;
  }

  take({ at, earliest }: Arrival, durationMs: number): Fate {
    const endsAt = this.#endsAt ?? at;
    // One packet is being played, and has left the queue.
    const isFull = Math.ceil((endsAt - at) / durationMs) - 1 >= this.#capacity;
    if (at < this.#speaksFrom || isFull) return "dropped";
    this.#endsAt = Math.max(this.endsAt, earliest) + durationMs;
    return at > endsAt ? "late" : "played";
  }
}
