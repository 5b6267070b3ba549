import tailwindcss from "@tailwindcss/vite";
import react from "@vitejs/plugin-react";
import { type Plugin, runnerImport } from "vite";
import { defineConfig } from "vitest/config";

/** Puts the launcher in `index.html`, so that the first frame needs no script. */
export const stillLauncher: Plugin = {
  name: "still-launcher",
  async transformIndexHtml(html) {
    type Still = typeof import("./src/features/launcher/still");
    const { module } = await runnerImport<Still>("./src/features/launcher/still.tsx");
    return html.replace('<div id="root">', (root) => root + module.still());
  },
};

export default defineConfig({
  base: "./",
  plugins: [react(), tailwindcss(), stillLauncher],
  build: {
    // The oldest webviews we support: macOS 13.3 and WebView2.
    target: ["safari16.4", "chrome111"],
    // The content security policy takes fonts from 'self' only, so nothing may become a data: URL.
    assetsInlineLimit: 0,
  },
  // The only format in which the highlighter can load each grammar when it is needed.
  worker: { format: "es" },
  test: {
    environment: "jsdom",
    setupFiles: ["src/test-setup.ts"],
    testTimeout: 60_000,
    restoreMocks: true,
    unstubGlobals: true,
  },
});
