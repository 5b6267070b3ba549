// Node has one proxy setting for the whole process. The host decides for each model, and this
// folds its decisions into that setting.

import { setGlobalProxyFromEnv } from "node:http";

const proxies: Record<string, string> = {};
const directHosts = new Set<string>();
let applied = "";

export function routeThrough(proxy: string | null, address: string): void {
  const { protocol, hostname } = new URL(address);
  if (proxy === null) {
    directHosts.add(hostname);
  } else {
    directHosts.delete(hostname);
    proxies[protocol === "https:" ? "https_proxy" : "http_proxy"] = proxy;
  }
  const setting = { ...proxies, no_proxy: [...directHosts].join(",") };
  // Each change drops the connections that are kept alive.
  if (Object.keys(proxies).length === 0 || JSON.stringify(setting) === applied) return;
  applied = JSON.stringify(setting);
  setGlobalProxyFromEnv(setting);
}
