// The tests of an installed package, which `cargo xtask verify-package` runs.

import { defineConfig } from "@playwright/test";
import journeys from "./playwright.config.ts";

export default defineConfig<{ packaged: boolean }>(journeys, {
  testDir: "package",
  outputDir: "../target/package-results",
  // One test may walk through a whole module.
  timeout: 900_000,
  use: { packaged: true },
});
