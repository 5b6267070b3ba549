// One prompt of the host, as extensions see it: the only time when they can reach the user or
// the model. It lasts until the turns that they add have ended too.

import type { Emit, Event } from "../protocol.ts";
import { runAsOurs } from "./culprit.ts";

/** What an extension gets to finish after an abort, before it is left behind. */
const ABORT_GRACE_MS = 300;

export type Notice = Extract<Event, { type: "notice" }>;

export interface Prompt {
  text: string;
  signal: AbortSignal;
  abort(): void;
  /** Stores the user's message as one that the model never gets. */
  storeAsCommand(): void;
}

export class Exchange {
  readonly prompt: Prompt;
  /** Aborts with the prompt, or when the exchange ends. */
  readonly signal: AbortSignal;
  addedTurns = 0;
  readonly #emit: Emit;
  readonly #ended = new AbortController();
  /** Notices wait for the user's message, so that they show below it. */
  #held: Notice[] | undefined;
  #work: Promise<unknown> = Promise.resolve();

  constructor(prompt: Prompt, emit: Emit, earlier: Notice[]) {
    this.prompt = prompt;
    this.signal = AbortSignal.any([prompt.signal, this.#ended.signal]);
    this.#emit = emit;
    this.#held = earlier;
  }

  notify(notice: Notice): void {
    if (this.#held) this.#held.push(notice);
    else this.#emit(notice);
  }

  releaseNotices(): void {
    for (const notice of this.#held ?? []) this.#emit(notice);
    this.#held = undefined;
  }

  /** One at a time. Pi's own queues are not used: the host's steering rewrites them. */
  enqueue<T>(work: () => Promise<T>): Promise<T> {
    const done = runAsOurs(() => this.#work.then(work));
    this.#work = done.catch(() => {});
    return done;
  }

  async idle(then?: () => void): Promise<void> {
    for (let seen: unknown; seen !== this.#work; await seen) seen = this.#work;
    then?.();
  }

  /** Waits for an extension, which may ignore an abort. Gives `undefined` if it does. */
  async waitFor<T>(work: T | Promise<T>): Promise<T | undefined> {
    const { signal } = this.prompt;
    const { promise: abandoned, resolve } = Promise.withResolvers<undefined>();
    const abandon = (): void => void setTimeout(() => resolve(undefined), ABORT_GRACE_MS);
    if (signal.aborted) abandon();
    signal.addEventListener("abort", abandon);
    try {
      return await Promise.race([work, abandoned]);
    } finally {
      signal.removeEventListener("abort", abandon);
    }
  }

  end(): void {
    this.releaseNotices();
    this.#ended.abort();
  }
}
