import tailwindcss from "@tailwindcss/vite";
import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";

export default defineConfig({
  base: "./",
  plugins: [react(), tailwindcss()],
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
