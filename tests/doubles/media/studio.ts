// What the image and video vendors share: orders, their fates, the bill, and the results' storage.

import { randomUUID } from "node:crypto";
import { EventEmitter, once } from "node:events";
import type { ServerResponse } from "node:http";
import type { Call } from "../model/index.ts";
import { send } from "../model/respond.ts";
import type { Failure } from "../vendor/failures.ts";
import { CLIP, draw, type Format, type Picture, type Size } from "./pictures.ts";

export type Shape = "dashscope" | "ark" | "openai";

/** As the vendor understood it, with its defaults filled in. */
export type Order = {
  shape: Shape;
  model: string;
  prompt: string;
  references: Picture[];
  watermark: boolean;
} & (
  | { medium: "image"; count: number; size: Size; format: Format }
  /** `ratio` is `adaptive` when the first frame decides it. */
  | { medium: "video"; seconds: number; lines: number; ratio: string }
);

export type Fate =
  | "fine"
  /** Turned away at once, and so no order. */
  | Failure
  /** Taken, and then the result is withheld or never comes. Neither is billed. */
  | "moderated"
  | "failed"
  /** Taken, made and billed, but the connection drops instead of the reply. */
  | "lostReply"
  /** Its first download breaks off halfway. */
  | "cutDownload";

/** A queued order can still be withdrawn. A held download has sent half of its bytes. */
export type Stage = "queued" | "running" | "download";

interface Result {
  url: string;
  bytes: Buffer;
}

export interface Job {
  id: string;
  order: Order;
  fate: Fate;
  status: "queued" | "running" | "done" | "failed" | "moderated" | "cancelled";
  results: Result[];
  /** How often its status was asked for, and a result's download begun. */
  polls: number;
  downloads: number;
}

/** The order is turned away, in the words of the API that was called. */
export class TurnedAway extends Error {
  readonly failure: Failure;

  constructor(failure: Failure) {
    super(failure);
    this.failure = failure;
  }
}

export class Studio {
  /** Every order that was taken. */
  readonly jobs: Job[] = [];
  /** What the vendor would charge for, whether or not anybody fetched it. */
  readonly billed = { images: 0, seconds: 0 };
  /** Why each request that a real vendor would find invalid was refused. */
  readonly complaints: string[] = [];
  /** The address that is given for a result which is stored at `url`. */
  announce = (url: string): string => url;
  readonly #origin: () => string;
  readonly #fates: Fate[] = [];
  readonly #holds = new Set<{ stage: Stage; from: number; released: Promise<void> }>();
  readonly #changes = new EventEmitter().setMaxListeners(0);
  #drawn = 0;

  constructor(origin: () => string) {
    this.#origin = origin;
  }

  get orders(): Order[] {
    return this.jobs.map(({ order }) => order);
  }

  /** What becomes of the next orders, in turn. After them all is fine. */
  next(...fates: Fate[]): void {
    this.#fates.push(...fates);
  }

  /** After the next `spared` orders, all wait at `stage` until the returned function is called. */
  hold(stage: Stage = "running", spared = 0): () => void {
    const { promise: released, resolve } = Promise.withResolvers<void>();
    this.#holds.add({ stage, from: this.jobs.length + spared, released });
    return resolve;
  }

  /** The job at `index`, once it has been ordered and satisfies `isWanted`. */
  async job(index = 0, isWanted: (job: Job) => boolean = () => true): Promise<Job> {
    for (;;) {
      const job = this.jobs[index];
      if (job && isWanted(job)) return job;
      await once(this.#changes, "change");
    }
  }

  /** Undefined if the reply is lost. No vendor knows a repeated order from a new one. */
  take(order: Order, response: ServerResponse): Job | undefined {
    const fate = this.#fates.shift() ?? "fine";
    if (fate === "refusal" || fate === "balance" || fate === "rateLimit" || fate === "badKey")
      throw new TurnedAway(fate);
    const id = randomUUID();
    const job: Job = { id, order, fate, status: "queued", results: [], polls: 0, downloads: 0 };
    this.jobs.push(job);
    this.#change(job, {});
    void this.#work(job);
    if (fate !== "lostReply") return job;
    response.destroy();
    return undefined;
  }

  /** For an API that answers only when the work is over. */
  async make(order: Order, response: ServerResponse): Promise<Job | undefined> {
    const job = this.take(order, response);
    const isOver = ({ status }: Job) => status !== "queued" && status !== "running";
    return job && this.job(this.jobs.indexOf(job), isOver);
  }

  find(id: string | undefined): Job | undefined {
    return this.jobs.find((job) => job.id === id);
  }

  poll(id: string | undefined): Job | undefined {
    const job = this.find(id);
    if (job) this.#change(job, { polls: job.polls + 1 });
    return job;
  }

  /** False once it has begun. */
  withdraw(job: Job | undefined): boolean {
    if (job?.status !== "queued") return false;
    this.#change(job, { status: "cancelled" });
    return true;
  }

  /** As object storage does: the address is signed for GET, and refuses a key beside that. */
  async download({ method, path, key }: Call, response: ServerResponse): Promise<void> {
    const [, id, index, extension] = /([^/]+)\/(\d+)\.(\w+)$/.exec(path) ?? [];
    const job = this.find(id);
    const bytes = job?.results[Number(index)]?.bytes;
    const refuse = (status: number, code: string) =>
      send(response, status, `<Error><Code>${code}</Code></Error>`);
    if (key !== null) return refuse(400, "InvalidArgument");
    if (method !== "GET") return refuse(403, "SignatureDoesNotMatch");
    if (!job || !bytes) return refuse(404, "NoSuchKey");

    const isCut = job.fate === "cutDownload" && job.downloads === 0;
    const type = `${job.order.medium}/${extension}`;
    response.writeHead(200, { "content-type": type, "content-length": bytes.length });
    response.write(bytes.subarray(0, bytes.length >> 1));
    this.#change(job, { downloads: job.downloads + 1 });
    await this.#pass("download", job);
    if (isCut) response.socket?.destroySoon();
    else response.end(bytes.subarray(bytes.length >> 1));
  }

  async #work(job: Job): Promise<void> {
    const { id, order, fate } = job;
    // The work may outlast the listener.
    const origin = this.#origin();
    await this.#pass("queued", job);
    if (job.status === "cancelled") return;
    this.#change(job, { status: "running" });
    await this.#pass("running", job);
    if (fate === "failed" || fate === "moderated") return this.#change(job, { status: fate });

    const isImage = order.medium === "image";
    const drawings = isImage
      ? Array.from({ length: order.count }, () => draw(this.#drawn++, order.size, order.format))
      : [CLIP];
    const results = (await Promise.all(drawings)).map((bytes, index) => {
      const name = `${index}.${isImage ? order.format : "mp4"}`;
      return { url: this.announce(`${origin}/storage/${id}/${name}?Signature=double`), bytes };
    });
    if (isImage) this.billed.images += order.count;
    else this.billed.seconds += order.seconds;
    this.#change(job, { status: "done", results });
  }

  async #pass(stage: Stage, job: Job): Promise<void> {
    for (const hold of this.#holds)
      if (hold.stage === stage && this.jobs.indexOf(job) >= hold.from) await hold.released;
  }

  #change(job: Job, changes: Partial<Job>): void {
    Object.assign(job, changes);
    this.#changes.emit("change");
  }
}
