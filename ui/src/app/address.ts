// The router's address, which is the page's hash. wouter's own hook moves parameters out of the
// hash, where they would outlast their page and reach the next user.

import { useHashLocation } from "wouter/use-hash-location";

type Options = { replace?: boolean; state?: unknown };

function navigate(to: string, { replace = false, state = null }: Options = {}): void {
  history[replace ? "replaceState" : "pushState"](state, "", `#${to}`);
  dispatchEvent(new HashChangeEvent("hashchange"));
}

export function useAddress(): [string, typeof navigate] {
  return [useHashLocation()[0].replace(/\?.*/, ""), navigate];
}

function useParameters(): string {
  return useHashLocation()[0].replace(/^[^?]*/, "");
}

useAddress.searchHook = useParameters;
useAddress.hrefs = (href: string) => `#${href}`;
