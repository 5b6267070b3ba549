import { QueryClient } from "@tanstack/react-query";
import type { HostError } from "./bindings";

declare module "@tanstack/react-query" {
  interface Register {
    /** `call` rejects with nothing else. */
    defaultError: HostError;
  }
}

/** A cache for command results. The host is local and does its own retrying, hence these options. */
export function createQueryClient(): QueryClient {
  return new QueryClient({
    defaultOptions: {
      queries: { networkMode: "always", retry: false, refetchOnWindowFocus: false },
      // Variables can hold a password or a key: forget them as soon as the form is gone.
      mutations: { networkMode: "always", gcTime: 0 },
    },
  });
}
