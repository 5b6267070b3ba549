// The only module that talks to the host.
export type * from "./bindings";
export { call, subscribe } from "./client";
export { toHostError } from "./error";
export { createQueryClient } from "./query";
export { type StreamState, useStream } from "./useStream";
