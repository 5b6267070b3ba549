// A robot's setup page, at the address where the computer's host looks for it.

import { type HotspotDouble, startHotspotDouble } from "../../doubles/hotspot/index.ts";
import { test } from "../support/fixtures.ts";

export const SSID = "Xiaozhi-1A2B";

export const nearHotspot = test.extend<{ hotspot: HotspotDouble }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  hotspot: async ({}, use) => {
    const hotspot = await startHotspotDouble();
    await use(hotspot);
    await hotspot.close();
  },
  computer: async ({ computer, hotspot }, use) => {
    computer.setEnv({ MAKELORE_HOTSPOT_URL: hotspot.url });
    await use(computer);
  },
});
