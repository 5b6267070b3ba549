// Runs the entry files that the host names. Nothing is looked for anywhere.

import { join } from "node:path";
import {
  createEventBus,
  createExtensionRuntime,
  type Extension,
  type ExtensionAPI,
  getAgentDir,
  initTheme,
  type LoadExtensionsResult,
} from "@earendil-works/pi-coding-agent";
import { describeError } from "../errors.ts";
import type { BrokenPackage, ExtensionPackage } from "../protocol.ts";
import { apiFor } from "./api.ts";
import { runAs } from "./culprit.ts";
import type { Link } from "./link.ts";
import { createJiti, loadExtensionFromFactory, VIRTUAL_MODULES } from "./pi.ts";
import type { ExtensionTools } from "./tools.ts";

/** Below the host's limit for `open`, which could not tell whose fault the wait was. */
const LOAD_LIMIT_MS = 30_000;

// Extensions colour their text even with no terminal, and Pi throws if there is no theme.
initTheme();

export interface Loaded extends LoadExtensionsResult {
  broken: BrokenPackage[];
}

export async function load(
  packages: ExtensionPackage[],
  cwd: string,
  link: Link,
  tools: ExtensionTools,
): Promise<Loaded> {
  const loaded: Loaded = {
    extensions: [],
    errors: [],
    runtime: createExtensionRuntime(),
    broken: [],
  };
  const events = createEventBus();

  async function loadPackage({ id, files }: ExtensionPackage): Promise<Extension[]> {
    const extensions: Extension[] = [];
    for (const file of files) {
      const factory = await runAs(id, () => importDefault(file));
      if (typeof factory !== "function")
        throw new Error(`${file} has no function as its default export.`);
      const start = (pi: ExtensionAPI) => runAs(id, () => factory(apiFor(id, pi, link, tools)));
      extensions.push(await loadExtensionFromFactory(start, cwd, events, loaded.runtime, file));
    }
    return extensions;
  }

  for (const entry of packages) {
    const { promise: late, reject } = Promise.withResolvers<never>();
    const timer = setTimeout(() => reject(new Error("It did not finish loading.")), LOAD_LIMIT_MS);
    try {
      loaded.extensions.push(...(await Promise.race([loadPackage(entry), late])));
    } catch (error) {
      loaded.broken.push({ extension: entry.id, message: describeError(error) });
      tools.release(entry.id);
      link.early = link.early?.filter(({ extension }) => extension !== entry.id);
    }
    clearTimeout(timer);
  }
  return loaded;
}

/** As Pi's own loader does it, but for the cache, which that puts in the shared temporary folder. */
function importDefault(file: string): Promise<unknown> {
  const jiti = createJiti(import.meta.url, {
    virtualModules: VIRTUAL_MODULES,
    tryNative: false,
    // Each conversation gets the module's variables afresh.
    moduleCache: false,
    fsCache: join(getAgentDir(), "compiled"),
  });
  return jiti.import(file, { default: true });
}
