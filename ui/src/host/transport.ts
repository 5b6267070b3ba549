import type { HostError } from "./bindings";

/** What a stream carries: any number of events, then at most one end. */
export type Frame = { event: unknown } | { end: HostError | null };

/** A way to reach the host. It moves untyped data; `client.ts` adds the generated types. */
export type Transport = {
  call(name: string, params: unknown): Promise<unknown>;
  upload(name: string, params: unknown, bytes: ArrayBuffer): Promise<unknown>;
  download(name: string, params: unknown): Promise<ArrayBuffer>;
  /** Returns a function that cancels the stream. */
  subscribe(name: string, params: unknown, onFrame: (frame: Frame) => void): () => void;
};

/** An upload's body is its bytes, so its parameters go in a header, which must be ASCII. */
export function paramsHeader(params: unknown): Record<string, string> {
  return { "x-params": encodeURIComponent(JSON.stringify(params)) };
}
