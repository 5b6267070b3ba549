// Lets a browser behind the proxy double open a school's works.

import { expect } from "@playwright/test";
import type { ProxyDouble } from "../../doubles/proxy/index.ts";
import type { School } from "../support/school.ts";

/** The proxy knows one port for each name, so works get `works.test`. Gives their real address. */
export async function routeWorks(school: School, proxy: ProxyDouble): Promise<string> {
  await school.restart({}, { WORKS_WORKS_URL: "http://works.test" });
  const port = () => /作品使用端口 (\d+)/.exec(school.program.output)?.[1];
  await expect.poll(port).toBeDefined();
  const listener = `http://127.0.0.1:${port()}`;
  proxy.route("works.test", listener);
  return listener;
}
