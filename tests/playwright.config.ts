import { defineConfig } from "@playwright/test";
import { IS_THOROUGH } from "./e2e/support/thorough.ts";

// Workers inherit this, and so can tell the screenshots of an earlier run from their own.
process.env.JOURNEYS_STARTED_AT ??= String(Date.now());

export default defineConfig({
  testDir: "e2e",
  outputDir: "../target/test-results",
  reporter: "list",
  forbidOnly: true,
  grepInvert: IS_THOROUGH ? undefined : /@slow/,
  workers: 1,
  // Limits only end a hung test, so they allow for debug builds on a busy machine.
  timeout: 240_000,
  expect: { timeout: 30_000 },
  use: {
    actionTimeout: 30_000,
    viewport: { width: 1280, height: 720 },
    locale: "zh-CN",
    launchOptions: {
      executablePath: process.env.MAKELORE_CHROMIUM ?? "/usr/bin/chromium",
      args: [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--no-first-run",
      ],
      // Users see scrollbars, so screenshots should too.
      ignoreDefaultArgs: ["--hide-scrollbars"],
    },
  },
});
