// What the rounds need of each thing that a user does.

import type { HostError, Module } from "../../../host/support/bridge.ts";
import type { Fault } from "./plan.ts";

export interface Activity {
  module: Module;
  /** Its requests to the server, as opposed to the host's own in the background. */
  routes: RegExp;
  /** Does what comes before any fault. `mark` is in all that the errand makes. */
  prepare(mark: string): Promise<Errand>;
  /** All that the user has been told is done, in any round, is still there, and once. */
  expectKept(): Promise<void>;
  /** What the host passes on at its own pace has arrived. Asked once, after the last round. */
  expectDelivered?(): Promise<void>;
}

export interface Errand {
  /** Does it, noting what is acknowledged. Called again, it is the user's retry with the same ids. */
  attempt(): Promise<void>;
  /** After an attempt that succeeded: it is whole, and was made and charged once. */
  expectDone(harm: Harm): Promise<void>;
}

/** The fault that landed, if one did. */
export type Harm = { fault: Fault; isAtVendor: boolean } | undefined;

/** A failure that the interface shows, in the shape of a refused command. */
export class Setback extends Error {
  readonly error: Pick<HostError, "code" | "message">;

  constructor(error: Setback["error"]) {
    super(JSON.stringify(error));
    this.error = error;
  }
}

/** Gives the latest of `all`, and adds a new one each `uses` calls, so that none outgrows a page. */
export function rotating<T>(all: T[], uses: number, create: () => Promise<T>): () => Promise<T> {
  let calls = 0;
  return async () => {
    if (calls++ % uses === 0) all.push(await create());
    return all.at(-1) as T;
  };
}
