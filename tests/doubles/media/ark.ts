// Volcengine Ark: Seedream's images, which it answers with, and Seedance's video tasks.

import type { ServerResponse } from "node:http";
import type { Call } from "../model/index.ts";
import { send } from "../model/respond.ts";
import { demand } from "../vendor/failures.ts";
import { integer, jsonOf, oneOf, pictureAt, type Range, sizeOf, text } from "./checks.ts";
import type { Job, Order, Studio } from "./studio.ts";

/** The pixels of a picture, and the seconds of a video, by model. */
const AREAS: Record<string, Range> = {
  "doubao-seedream-5-0-260128": [3_686_400, 10_404_496],
  "doubao-seedream-4-0-250828": [921_600, 16_777_216],
};
const SECONDS: Record<string, Range> = { "doubao-seedance-2-0-260128": [4, 15] };
const RATIOS = ["16:9", "4:3", "1:1", "3:4", "9:16", "21:9", "adaptive"];
const STATUSES = { done: "succeeded", moderated: "failed" } as Record<string, string>;

interface Body extends Record<string, unknown> {
  model: string;
  content?: { type: string; text?: string; image_url?: { url: string }; role?: string }[];
}

export async function ark(studio: Studio, call: Call, response: ServerResponse): Promise<void> {
  const refuse = (status: number, code: string, message: string) =>
    send(response, status, { error: { code, message } });
  const id = /\/tasks\/cgt-(.+)$/.exec(call.path)?.[1];

  if (call.method === "POST") {
    const [body, isImage] = [jsonOf<Body>(call), call.path.endsWith("/images/generations")];
    const range = (isImage ? AREAS : SECONDS)[body.model];
    if (!range) return refuse(404, "ModelNotOpen", `${body.model} has not been activated.`);
    if (isImage) return sendImage(studio, body, range, response);
    const job = studio.take(await videoOrder(body, range), response);
    return job && send(response, 200, { id: `cgt-${job.id}` });
  }
  if (call.path.endsWith("/tasks")) {
    const items = studio.jobs.filter(isTask).map(taskOf);
    return send(response, 200, { total: items.length, items });
  }
  const job = call.method === "GET" ? studio.poll(id) : studio.find(id);
  if (!job || !isTask(job)) return refuse(404, "ResourceNotFound", "The task is not found.");
  if (call.method === "GET") return send(response, 200, taskOf(job));
  if (job.status === "running" || job.status === "cancelled")
    return refuse(409, "InvalidAction", `A task that is ${job.status} cannot be deleted.`);
  // The call that withdraws a queued task erases a finished one, though it has been billed.
  if (!studio.withdraw(job)) erased.add(job);
  send(response, 200, {});
}

const erased = new WeakSet<Job>();
const isTask = (job: Job) =>
  job.order.shape === "ark" && job.order.medium === "video" && !erased.has(job);

/** There is no `n`: a call makes one picture, whatever it says. */
async function sendImage(studio: Studio, body: Body, area: Range, response: ServerResponse) {
  const { model, image = [], size: asked = "2K", response_format = "url" } = body;
  const field = oneOf("response_format", response_format, ["url", "b64_json"]);
  const size = sizeOf(asked === "2K" ? "2048x2048" : asked, "x", { area, ratio: 16 });
  const references = [image].flat().map((url) => pictureAt(url, { sides: [15, 6000], ratio: 16 }));
  const order: Order = {
    references: await Promise.all(references),
    shape: "ark",
    medium: "image",
    model,
    prompt: text("prompt", body.prompt),
    watermark: body.watermark !== false,
    count: 1,
    size,
    format: oneOf("output_format", body.output_format ?? "jpeg", ["jpeg", "png"]),
  };
  const job = await studio.make(order, response);
  if (!job) return;
  const error = errorOf(job);
  if (error) return send(response, job.status === "failed" ? 500 : 400, { error });
  const data = job.results.map(({ url, bytes }) => ({
    [field]: field === "url" ? url : bytes.toString("base64"),
    size: size.join("x"),
  }));
  const created = Math.floor(Date.now() / 1000);
  send(response, 200, { model, created, data, usage: { generated_images: 1 } });
}

async function videoOrder(body: Body, seconds: Range): Promise<Order> {
  const { model, content } = body;
  demand(Array.isArray(content) && content.length > 0, "content is required.");
  for (const { type } of content) oneOf("content.type", type, ["text", "image_url"]);
  const prompt = content.map((part) => part.text ?? "").join("");
  const frames = content.filter(({ type }) => type === "image_url");
  demand(prompt || frames.length > 0, "content holds neither text nor an image.");
  for (const { role = "first_frame" } of frames)
    oneOf("role", role, ["first_frame", "last_frame", "reference_image"]);
  const limits = { sides: [300, 6000], ratio: 2.5 } as const;
  // The older way to give parameters still works, so a prompt can raise the bill.
  const flag = (names: string) => new RegExp(`--(?:${names})\\s+(\\S+)`).exec(prompt)?.[1];
  const duration = Number(flag("dur|duration")) || (body.duration ?? 5);
  const resolution = flag("rs|resolution") ?? body.resolution ?? "720p";
  return {
    references: await Promise.all(frames.map(({ image_url }) => pictureAt(image_url?.url, limits))),
    shape: "ark",
    medium: "video",
    model,
    prompt,
    watermark: body.watermark === true,
    seconds: integer("duration", duration, seconds),
    lines: Number.parseInt(oneOf("resolution", resolution, ["480p", "720p", "1080p"]), 10),
    ratio: oneOf("ratio", flag("rt|ratio") ?? body.ratio ?? "adaptive", RATIOS),
  };
}

function taskOf(job: Job): object {
  const [result] = job.results;
  return {
    id: `cgt-${job.id}`,
    model: job.order.model,
    status: STATUSES[job.status] ?? job.status,
    error: errorOf(job),
    content: result && { video_url: result.url },
  };
}

function errorOf({ status, order }: Job): object | undefined {
  if (status === "failed")
    return { code: "InternalServiceError", message: "The service encountered an internal error." };
  if (status !== "moderated") return undefined;
  return {
    code: `Output${order.medium === "image" ? "Image" : "Video"}SensitiveContentDetected`,
    message: "The request failed because the output may contain sensitive information.",
  };
}
