// Bundles the server into `dist/`, which then needs nothing but Node.

import { readdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { build, type Metafile, type Plugin } from "esbuild";

const root = import.meta.dirname;
const dist = join(root, "dist");

/** Pi also exports its terminal UI. Declared free of side effects, unused modules drop out. */
const dropUnusedModules: Plugin = {
  name: "drop-unused-modules",
  setup(bundler) {
    bundler.onResolve({ filter: /./ }, async ({ path, importer, kind, resolveDir, pluginData }) => {
      if (pluginData || !/pi-(coding-agent|tui)[\\/]dist/.test(importer)) return undefined;
      const resolved = await bundler.resolve(path, {
        importer,
        kind,
        resolveDir,
        pluginData: true,
      });
      return { ...resolved, sideEffects: false, pluginData: undefined };
    });
  },
};

/** Importing undici replaces the dispatcher of Node's `fetch`, which then ignores the proxy. */
const withoutUndici = leaveOut(/^undici$/);

/** Pi's loader of extensions would bring in all of Pi, and the server never calls it. */
const withoutLoader = leaveOut(/^\.\/(virtual-modules|jiti-loader|jiti-static-loader)\.js$/);

/**
 * Extensions may import anything of Pi's. In one bundle with them, nothing could drop out of the
 * modules that the server shares, and every start would pay for it.
 */
const extensionsApart: Plugin = {
  name: "extensions-apart",
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\/extensions\/index\.ts$/ }, () => ({
      path: "./extensions/index.js",
      external: true,
    }));
  },
};

function leaveOut(filter: RegExp): Plugin {
  return {
    name: "leave-out",
    setup(bundler) {
      bundler.onResolve({ filter }, ({ path }) => ({ path, namespace: "left-out" }));
      bundler.onLoad({ filter: /./, namespace: "left-out" }, () => ({
        contents: "module.exports = {};",
      }));
    },
  };
}

/** The licence of every package that left code in the bundle. Pi's packages ship without theirs. */
async function notices(metafiles: Metafile[]): Promise<string> {
  const bundled = metafiles
    .flatMap(({ outputs }) => Object.values(outputs))
    .flatMap((output) => Object.entries(output.inputs))
    .filter(([, input]) => input.bytesInOutput > 0)
    .flatMap(([path]) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []);
  const sections = [`Pi (@earendil-works)\n\n${await readFile(join(root, "PI-LICENSE"), "utf8")}`];
  for (const folder of new Set(bundled.sort())) {
    const { name, version, license } = JSON.parse(
      await readFile(join(root, folder, "package.json"), "utf8"),
    );
    if (name.startsWith("@earendil-works/")) continue;
    const file = (await readdir(join(root, folder))).find((entry) => /^licen[cs]e/i.test(entry));
    sections.push(
      `${name} ${version}\n\n${file ? await readFile(join(root, folder, file), "utf8") : license}`,
    );
  }
  return sections.join(`\n${"-".repeat(80)}\n`);
}

async function bundle(entry: string, outdir: string, plugins: Plugin[]): Promise<Metafile> {
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: [entry],
    outdir,
    bundle: true,
    platform: "node",
    target: "node24",
    format: "esm",
    // Each provider's client is then loaded only when it is used.
    splitting: true,
    chunkNames: "chunks/[name]-[hash]",
    // Names stay, for readable stack traces.
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 200,
    metafile: true,
    // The host shrinks images, so Pi never loads its resizer.
    external: ["@silvia-odwyer/photon-node"],
    define: { PI_BUNDLED_NODE: "true" },
    // Bundled CommonJS packages require Node's own modules.
    banner: {
      js: 'import { createRequire as bundleRequire } from "node:module"; const require = bundleRequire(import.meta.url);',
    },
    plugins,
  });
  return metafile;
}

/** Pi takes its name and version from the nearest `package.json`. */
async function describe(folder: string, source: string): Promise<void> {
  const { name, version } = JSON.parse(await readFile(join(source, "package.json"), "utf8"));
  await writeFile(
    join(folder, "package.json"),
    `${JSON.stringify({ name, version, type: "module" })}\n`,
  );
}

await rm(dist, { recursive: true, force: true });
const metafiles = await Promise.all([
  bundle("src/main.ts", dist, [withoutUndici, withoutLoader, extensionsApart, dropUnusedModules]),
  bundle("src/extensions/index.ts", join(dist, "extensions"), [withoutUndici]),
]);
await describe(dist, root);
await describe(
  join(dist, "extensions"),
  join(root, "node_modules/@earendil-works/pi-coding-agent"),
);
await writeFile(join(dist, "THIRD-PARTY-NOTICES.txt"), await notices(metafiles));
