// Node has one proxy setting for the whole process. The host decides for each model, and this
// folds its decisions into that setting.

import { setGlobalProxyFromEnv } from "node:http";

/** Where `fetch` finds its way out. An extension that imports undici puts its own there. */
const DISPATCHER = Symbol.for("undici.globalDispatcher.1");

const proxies: Record<string, string> = {};
const directHosts = new Set<string>();
let applied = "";
let dispatcher: unknown;

export function routeThrough(proxy: string | null, address: string): void {
  const { protocol, hostname } = new URL(address);
  if (proxy === null) {
    directHosts.add(hostname);
  } else {
    directHosts.delete(hostname);
    proxies[protocol === "https:" ? "https_proxy" : "http_proxy"] = proxy;
  }
  const setting = { ...proxies, no_proxy: [...directHosts].join(",") };
  const isInForce =
    JSON.stringify(setting) === applied && Reflect.get(globalThis, DISPATCHER) === dispatcher;
  // Each change drops the connections that are kept alive.
  if (Object.keys(proxies).length === 0 || isInForce) return;
  applied = JSON.stringify(setting);
  setGlobalProxyFromEnv(setting);
  dispatcher = Reflect.get(globalThis, DISPATCHER);
}
