import type { HostError } from "./bindings";

/** What a stream carries: any number of events, then at most one end. */
export type Frame = { event: unknown } | { end: HostError | null };

/** A way to reach the host. It moves untyped JSON; `client.ts` adds the generated types. */
export type Transport = {
  call(name: string, params: unknown): Promise<unknown>;
  /** Returns a function that cancels the stream. */
  subscribe(name: string, params: unknown, onFrame: (frame: Frame) => void): () => void;
};
