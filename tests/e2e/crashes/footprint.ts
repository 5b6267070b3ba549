// A signed-in host on a page, and what the two of them hold.

import { readdirSync, readFileSync } from "node:fs";
import type { CDPSession, Page } from "@playwright/test";
import { pssMib } from "../../bench/pss.ts";
import type { App } from "../../host/support/app.ts";
import type { Performance } from "../../host/support/bridge.ts";
import { introduce } from "../support/steps.ts";

/** For an account that has not yet said its name. Ends at the launcher. */
export async function showApp(page: Page, app: App): Promise<void> {
  await page.goto(await app.host.firstLine());
  await introduce(page);
}

export function performanceOf({ bridge }: App): Promise<Performance> {
  const feed = bridge.subscribe("app.performance", null);
  return feed.until().finally(() => bridge.unsubscribe(feed));
}

/** One line for each purpose, with how many leases it has. */
export async function leasesOf(app: App): Promise<string[]> {
  const { leases } = await performanceOf(app);
  return leases
    .map(({ module, kind, reason, count }) => `${module} ${kind} ${reason} ×${count}`)
    .sort();
}

export type Footprint = Awaited<ReturnType<typeof footprintOf>>;

/** The page's part is taken after its garbage has been collected. */
export async function footprintOf({ host }: App, devTools: CDPSession) {
  // What the first collection frees in the DOM lets go of more in the script's heap.
  for (let pass = 0; pass < 2; pass++) await devTools.send("HeapProfiler.collectGarbage");
  const { usedSize } = await devTools.send("Runtime.getHeapUsage");
  const { nodes, jsEventListeners } = await devTools.send("Memory.getDOMCounters");
  const count = (what: string) => readdirSync(`/proc/${host.child.pid}/${what}`).length;
  const memory = readFileSync(`/proc/${host.child.pid}/smaps_rollup`, "utf8");
  const tenths = (value: number) => Math.round(value * 10) / 10;
  return {
    processes: host.descendants().length,
    descriptors: count("fd"),
    threads: count("task"),
    pssMib: tenths(pssMib(host)),
    anonymousMib: tenths(Number(/^Pss_Anon: +(\d+)/m.exec(memory)?.[1]) / 1024),
    pageHeapMib: tenths(usedSize / 2 ** 20),
    nodes,
    listeners: jsEventListeners,
  };
}
