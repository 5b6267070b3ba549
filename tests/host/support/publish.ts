// A project on its way to a link, and works submitted to a server with no host at all.

import assert from "node:assert/strict";
import { createHash, randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Account } from "../../e2e/support/account.ts";
import { NOWHERE } from "../../e2e/support/nowhere.ts";
import type { Bridge, Feed, HostError, Publishing, ReleaseJob, Work, WorkKind } from "./bridge.ts";
import { type Files, png, putFiles } from "./files.ts";
import { entriesOf, zipOf } from "./zips.ts";

/** For a host whose npm can reach no registry. */
export const OFFLINE = { npm_config_registry: NOWHERE };
/** For one that also skips the preflight, which takes longer than a build. */
export const NO_BROWSER = { ...OFFLINE, MAKELORE_BROWSER: "没有这个浏览器" };
export const DETAILS = { title: "接住 <星星>", summary: "左右移动，接住落下来的星星。" };
export const COVER = png(64);

/** Its bridge is another after a restart. */
type Host = { readonly bridge: Bridge };

export class Release {
  readonly at: { projectId: string };
  readonly folder: string;
  readonly #host: Host;
  #watching: { bridge: Bridge; feed: Feed<Publishing> } | undefined;

  /** A new project from that template, with `files` over it and its build approved. */
  static async create(
    host: Host,
    files: Files = {},
    kind: WorkKind = "game",
    name = `我的 作品(${randomUUID().slice(0, 4)})`,
  ): Promise<Release> {
    const draft = { projectId: randomUUID(), name, parent: null, kind };
    const release = new Release(host, await host.bridge.call("projects.create", draft));
    release.put(files);
    await host.bridge.call("publish.approveBuild", release.at);
    return release;
  }

  constructor(host: Host, project: { id: string; path: string }) {
    this.#host = host;
    this.at = { projectId: project.id };
    this.folder = project.path;
  }

  get bridge(): Bridge {
    return this.#host.bridge;
  }

  get feed(): Feed<Publishing> {
    const { bridge } = this;
    if (this.#watching?.bridge !== bridge)
      this.#watching = { bridge, feed: bridge.subscribe("publish.watch", this.at) };
    return this.#watching.feed;
  }

  put(files: Files): void {
    putFiles(this.folder, files);
  }

  /** What the settings page shows, once the server has answered and it satisfies `isWanted`. */
  until(isWanted: (view: Publishing) => boolean = () => true): Promise<Publishing> {
    return this.feed.until((view) => !view.loading && isWanted(view));
  }

  async work(isWanted: (work: Work) => boolean = () => true): Promise<Work> {
    const { work } = await this.until(({ work }) => work !== null && isWanted(work));
    return work ?? assert.fail();
  }

  /** Presses 一键提交审核. Like the page, it sends details and a cover if it sees no work. */
  async start(command: "publish.start" | "publish.submit" = "publish.start"): Promise<ReleaseJob> {
    const isFirst = (await this.until()).work === null;
    const params = { ...this.at, details: isFirst ? DETAILS : null };
    return this.bridge.upload(command, params, isFirst ? COVER : Buffer.alloc(0));
  }

  /** That job, once it satisfies `isWanted`, waits or has ended. */
  async reached(
    { id }: ReleaseJob,
    isWanted: (job: ReleaseJob) => boolean = () => false,
  ): Promise<ReleaseJob> {
    const isThere = ({ job }: Publishing) =>
      job?.id === id && (job.status !== "running" || isWanted(job));
    return (await this.feed.until(isThere)).job ?? assert.fail();
  }

  /** Why a new job fails. */
  async failure(): Promise<ReleaseJob & { error: HostError }> {
    const { error, ...job } = await this.run();
    assert.ok(job.status === "failed" && error, JSON.stringify(job));
    return { ...job, error };
  }

  /** Starts a job, and gives it once it waits or has ended. */
  async run(): Promise<ReleaseJob> {
    return this.reached(await this.start());
  }

  /** Goes on past the preflight's findings, and gives the work once the page shows the version. */
  async submit(): Promise<Work> {
    const { version } = await this.start("publish.submit");
    return this.work(({ versions }) => versions.some(({ number }) => number === version));
  }

  /** Approves the newest version as its author, and gives the link. */
  async approve(): Promise<string> {
    const { id: workId, versions } = await this.work(isPending);
    const { number } = versions[0] ?? assert.fail();
    await this.bridge.call("publish.review", { workId, number, approve: true, reason: "" });
    const { link } = await this.work(({ liveVersion }) => liveVersion === number);
    return link ?? assert.fail("the work has no link");
  }

  /** Changes fields of its package.json. */
  editManifest(changes: object): void {
    const manifest = JSON.parse(readFileSync(join(this.folder, "package.json"), "utf8"));
    this.put({ "package.json": JSON.stringify({ ...manifest, ...changes }) });
  }

  /** The one HTML file of 导出. */
  async export(): Promise<Buffer> {
    const job = await this.reached(await this.bridge.call("publish.export", this.at));
    assert.equal(job.status, "done", JSON.stringify(job));
    return this.bridge.download("publish.exported", this.at);
  }
}

/** An `index.html` whose `script` Vite bundles. */
export function pageWith(body: string, script = ""): Files {
  const module = `<script type="module" src="/src/main.js"></script>`;
  return {
    "index.html": `<!doctype html><meta charset="utf-8">${body}${module}`,
    "src/main.js": script,
  };
}

function isPending({ versions }: Work): boolean {
  return versions[0]?.status === "pending";
}

/** Creates a work with no version, over HTTP. */
export function createWork(
  author: Account,
  changes: Partial<Pick<Work, "title" | "summary" | "kind" | "key">> = {},
  cover: Buffer = COVER,
): Promise<Work> {
  const details = { operationId: randomUUID(), key: randomUUID(), kind: "game", ...DETAILS };
  return postForm(author, "/api/projects/with-cover", {
    details: JSON.stringify({ ...details, ...changes }),
    cover,
  });
}

/** Submits these files as the work's next version, with nothing built. */
export function submitVersion(
  author: Account,
  work: Work,
  build: Files,
  source: Files = build,
): Promise<Work> {
  const { submission, archives } = versionOf(work, build, source);
  return postForm(author, `/api/projects/${work.id}/versions`, {
    submission: JSON.stringify(submission),
    ...archives,
  });
}

/** The parts of that request. */
export function versionOf(work: Work, build: Files, source: Files = build) {
  const archives = { source: zipOf(entriesOf(source)), build: zipOf(entriesOf(build)) };
  const submission = {
    operationId: randomUUID(),
    number: (work.versions[0]?.number ?? 0) + 1,
    manifest: {
      format: 1,
      source: listingOf(archives.source, source),
      build: listingOf(archives.build, build),
    },
  };
  return { submission, archives };
}

/** Approves the work's newest version, or with a `reason` rejects it. */
export function review(reviewer: Account, work: Work, reason = ""): Promise<Work> {
  const path = `/api/projects/${work.id}/versions/${work.versions[0]?.number}/review`;
  return reviewer.ask("POST", path, { approve: reason === "", reason });
}

export function sha256(content: string | Buffer): string {
  return createHash("sha256").update(content).digest("hex");
}

function listingOf(archive: Buffer, files: Files) {
  const measure = (content: string | Buffer) => ({
    bytes: Buffer.byteLength(content),
    sha256: sha256(content),
  });
  const listed = Object.entries(files).map(([path, content]) => ({ path, ...measure(content) }));
  return { ...measure(archive), files: listed };
}

async function postForm(author: Account, path: string, parts: Files): Promise<Work> {
  const body = new FormData();
  for (const [name, part] of Object.entries(parts))
    body.append(name, typeof part === "string" ? part : new Blob([new Uint8Array(part)]));
  const headers = { authorization: `Bearer ${author.token}` };
  const response = await fetch(author.address + path, { method: "POST", headers, body });
  if (!response.ok) throw new Error(`POST ${path}: ${response.status} ${await response.text()}`);
  return response.json();
}
