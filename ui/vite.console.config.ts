// Works Square's console: the app's build, from another page and into another folder.

import { defineConfig, type Plugin } from "vite";
import app, { stillLauncher } from "./vite.config.ts";

/** The console runs in any browser, far from a host. It may share the host's types, and no code. */
const withoutHost: Plugin = {
  name: "without-host",
  moduleParsed({ id, importedIds }) {
    const host = importedIds.find((imported) => imported.includes("/ui/src/host/"));
    if (host) this.error(`The console cannot use the host, but ${id} imports ${host}`);
  },
};

export default defineConfig({
  ...app,
  root: "console",
  publicDir: "../public",
  plugins: [app.plugins?.filter((plugin) => plugin !== stillLauncher), withoutHost],
  // One script, since every page is small and a teacher visits most of them.
  build: { ...app.build, outDir: "../dist-console", emptyOutDir: true, chunkSizeWarningLimit: 800 },
});
