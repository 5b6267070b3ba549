// One Canvas workspace, as the interface works with it.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { type App, PUPIL } from "./app.ts";
import type {
  Asset,
  CanvasEvent,
  DesignEdit,
  DesignEditResult,
  DesignField,
  DesignRun,
  DesignValue,
  Feed,
  FreshQuote,
  GenerationStatus,
  GenerationTask,
  Workspace,
} from "./bridge.ts";
import { fillSlots } from "./canvas.ts";

export type Values = Partial<Record<DesignField, DesignValue | null>>;

/** The default prices, of a picture and of a second. */
export const PRICE = { images: 20, seconds: 50 };
export const VIDEO = { medium: "video", duration: 4 };

const OPEN: GenerationStatus[] = ["queued", "generating", "saving", "cancelling"];

/** Signs `PUPIL` in at a school that has a vendor, by way of a relay, and opens Canvas. */
export async function canvasAtSchool(app: App) {
  const [school, vendor] = await Promise.all([app.startSchool(), app.startVendor(), app.serve()]);
  const [admin, relay] = [await school.admin(), await app.startRelay(school.address)];
  await Promise.all([fillSlots(admin, vendor), school.addUser(PUPIL)]);
  await app.signIn(PUPIL, relay.address);
  await app.bridge.call("app.setPresence", { module: "canvas", visible: true });
  return { school, admin, vendor, relay };
}

/** The points that the user has spent, and those that are reserved. */
export async function pointsUsed({ bridge }: App): Promise<number> {
  return (await bridge.call("services.balance", null)).used;
}

export class OpenWorkspace {
  readonly at = { workspaceId: randomUUID() };
  readonly #app: App;
  #feed: Feed<CanvasEvent> | undefined;

  /** It is watched, and has a subject unless `values` empty it. */
  static async create(app: App, values: Values = {}, name = "海报"): Promise<OpenWorkspace> {
    const workspace = new OpenWorkspace(app);
    await app.bridge.call("canvas.name", { ...workspace.at, name });
    await workspace.watch();
    await workspace.set({ subject: "一只橘猫", ...values });
    return workspace;
  }

  private constructor(app: App) {
    this.#app = app;
  }

  get feed(): Feed<CanvasEvent> {
    return this.#feed ?? assert.fail("it is not watched");
  }

  /** Subscribes anew, as after a restart. */
  watch(): Promise<Workspace> {
    this.#feed = this.#app.bridge.subscribe("canvas.watch", this.at);
    return this.until();
  }

  async until(isWanted: (workspace: Workspace) => boolean = () => true): Promise<Workspace> {
    const event = await this.feed.until((it) => it.type === "workspace" && isWanted(it.workspace));
    return event.type === "workspace" ? event.workspace : assert.fail();
  }

  /** Returns once the stream shows the outcome too. */
  async edit(edits: DesignEdit[], baseVersion?: number): Promise<DesignEditResult> {
    const result = await this.#app.bridge.call("canvas.edit", {
      ...this.at,
      operationId: randomUUID(),
      baseVersion: baseVersion ?? (await this.until()).form.version,
      edits,
    });
    await this.until(({ form }) => form.version >= result.form.version);
    return result;
  }

  set(values: Values, baseVersion?: number): Promise<DesignEditResult> {
    const fields = Object.keys(values) as DesignField[];
    const edits = fields.map((field) => ({
      type: "set" as const,
      field,
      value: values[field] ?? null,
    }));
    return this.edit(edits, baseVersion);
  }

  say(text: string): Promise<DesignRun> {
    return this.#app.bridge.call("canvas.say", { ...this.at, operationId: randomUUID(), text });
  }

  async answered({ id }: DesignRun): Promise<DesignRun> {
    const isOver = (run: DesignRun) => run.id === id && run.status !== "running";
    return (await this.until(({ runs }) => runs.some(isOver))).runs.find(isOver) ?? assert.fail();
  }

  upload(bytes: Uint8Array, name = "我的 照片.png"): Promise<Asset> {
    const params = { ...this.at, assetId: randomUUID(), name };
    return this.#app.bridge.upload("canvas.upload", params, bytes);
  }

  download(assetId = "", thumbnail = false): Promise<Buffer> {
    return this.#app.bridge.download("canvas.asset", { ...this.at, assetId, thumbnail });
  }

  quote(): Promise<FreshQuote> {
    return this.#app.bridge.call("canvas.quote", { ...this.at, operationId: randomUUID() });
  }

  /** Without a quote, it gets one first. */
  async confirm(quote?: FreshQuote): Promise<GenerationTask> {
    const { id: quoteId } = quote ?? (await this.quote());
    return this.#app.bridge.call("canvas.confirm", { ...this.at, quoteId });
  }

  async cancel({ id: taskId }: GenerationTask): Promise<void> {
    await this.#app.bridge.call("canvas.cancelTask", { ...this.at, taskId });
  }

  /** The task once it has `status`, or has ended. */
  async task({ id }: { id: string }, status?: GenerationStatus): Promise<GenerationTask> {
    const isThere = (task: GenerationTask) =>
      task.id === id && (task.status === status || !OPEN.includes(task.status));
    const { tasks } = await this.until((it) => it.tasks.some(isThere));
    return tasks.find(isThere) ?? assert.fail();
  }

  async generate(): Promise<GenerationTask> {
    return this.task(await this.confirm());
  }
}
