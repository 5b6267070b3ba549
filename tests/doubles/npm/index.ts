// An npm registry on loopback, which serves real tarballs and records what it is asked for.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type ServerResponse } from "node:http";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { Loopback } from "../loopback.ts";

/** A package.json. */
export interface Manifest {
  name: string;
  version: string;
  scripts?: Record<string, string>;
  [field: string]: unknown;
}

const INSTALL_SCRIPTS = ["preinstall", "install", "postinstall"];

export async function startNpmDouble(): Promise<NpmDouble> {
  const server = createServer({ keepAliveTimeout: 0 });
  const registry = new NpmDouble(await Loopback.listen(server));
  server.on("request", ({ url = "/" }, response) => registry.answer(url, response));
  return registry;
}

export class NpmDouble {
  /** The paths asked for, decoded. */
  readonly requests: string[] = [];
  readonly #door: Loopback;
  readonly #versions = new Map<string, Manifest[]>();
  readonly #tarballs = new Map<string, Buffer | "stalled">();
  readonly #changes = new EventEmitter();

  constructor(door: Loopback) {
    this.#door = door;
  }

  /** For `npm_config_registry`. */
  get url(): string {
    return `${this.#door.origin}/`;
  }

  /** The last version published is `latest`. Gives the tarball's path; a stalled one never comes. */
  publish(
    manifest: Manifest,
    files: Record<string, string | Buffer> = {},
    fault?: "stalled",
  ): string {
    const { name, version, scripts = {} } = manifest;
    const path = `/${name}/-/${name.split("/").at(-1)}-${version}.tgz`;
    if (this.#tarballs.has(path)) throw new Error(`${name}@${version} is already published.`);
    const tarball = pack({ ...files, "package.json": JSON.stringify(manifest) });
    this.#tarballs.set(path, fault ?? tarball);

    const dist = {
      tarball: this.#door.origin + path,
      shasum: createHash("sha1").update(tarball).digest("hex"),
      integrity: `sha512-${createHash("sha512").update(tarball).digest("base64")}`,
    };
    const hasInstallScript = INSTALL_SCRIPTS.some((script) => script in scripts);
    const earlier = this.#versions.get(name) ?? [];
    this.#versions.set(name, [...earlier, { ...manifest, dist, hasInstallScript }]);
    return path;
  }

  /** Returns once `path` has been asked for. */
  async asked(path: string): Promise<void> {
    while (!this.requests.includes(path)) await once(this.#changes, "request");
  }

  answer(url: string, response: ServerResponse): void {
    const path = decodeURIComponent(new URL(url, "http://registry").pathname);
    this.#changes.emit("request", this.requests.push(path));
    const tarball = this.#tarballs.get(path);
    if (tarball === "stalled") return;
    if (tarball) {
      response.writeHead(200, { "content-type": "application/octet-stream" }).end(tarball);
      return;
    }
    const name = path.slice(1);
    const versions = this.#versions.get(name);
    const packument = versions && {
      name,
      "dist-tags": { latest: versions.at(-1)?.version },
      versions: Object.fromEntries(versions.map((manifest) => [manifest.version, manifest])),
    };
    response.writeHead(packument ? 200 : 404, { "content-type": "application/json" });
    response.end(JSON.stringify(packument ?? { error: "Not found" }));
  }

  close(): Promise<void> {
    return this.#door.close();
  }
}

function pack(files: Record<string, string | Buffer>): Buffer {
  const folder = mkdtempSync(join(tmpdir(), "makelore-npm-"));
  try {
    for (const [path, content] of Object.entries(files)) {
      const target = join(folder, "package", path);
      mkdirSync(dirname(target), { recursive: true });
      writeFileSync(target, content);
    }
    return execFileSync("tar", ["--create", "--gzip", "--file=-", "package"], { cwd: folder });
  } finally {
    rmSync(folder, { recursive: true });
  }
}
