// What DashScope's models accept, and what they assume. It ignores parameters that it does not know.

import { demand } from "../vendor/failures.ts";
import { integer, oneOf, pictureAt, type Range, type SizeLimits, sizeOf, text } from "./checks.ts";
import type { Order } from "./studio.ts";

export const ROUTES = {
  sync: "multimodal-generation/generation",
  async: "image-generation/generation",
  legacy: "text2image/image-synthesis",
  video: "video-generation/video-synthesis",
};
export type Route = keyof typeof ROUTES;

export interface Body {
  model: string;
  input?: {
    prompt?: string;
    messages?: { role: string; content: { text?: string; image?: string }[] }[];
    img_url?: string;
    media?: { type: string; url: string }[];
  };
  parameters?: Record<string, unknown>;
}

interface ImageModel {
  routes: Route[];
  /** Limits, or the only sizes that it makes. */
  sizes: SizeLimits | string[];
  /** `n` when none is given, and the largest. Each picture is billed. */
  count: [usual: number, most: number];
  references: Range;
}

const WAN = { area: [1280 ** 2, 1440 ** 2], ratio: 4 } as const;
const IMAGE_MODELS: Record<string, ImageModel> = {
  "wan2.7-image": {
    routes: ["sync", "async"],
    sizes: { area: [768 ** 2, 2048 ** 2], ratio: 8 },
    count: [4, 4],
    references: [0, 9],
  },
  "wan2.6-t2i": { routes: ["sync", "async"], sizes: WAN, count: [4, 4], references: [0, 0] },
  "wan2.5-t2i-preview": { routes: ["legacy"], sizes: WAN, count: [4, 4], references: [0, 0] },
  "qwen-image-2.0": {
    routes: ["sync"],
    sizes: { area: [512 ** 2, 2048 ** 2] },
    count: [1, 6],
    references: [0, 3],
  },
  "qwen-image-edit-plus": {
    routes: ["sync"],
    sizes: { sides: [512, 2048] },
    count: [1, 6],
    references: [1, 3],
  },
  "qwen-image-plus": {
    routes: ["sync", "legacy"],
    sizes: ["1664*928", "1472*1104", "1328*1328", "1104*1472", "928*1664"],
    count: [1, 1],
    references: [0, 0],
  },
};
const NAMED_SIZES: Record<string, string> = { "1K": "1024*1024", "2K": "2048*2048" };

const VIDEO_MODELS = ["wan2.7-t2v", "wan2.7-i2v", "wan2.6-t2v", "wan2.6-i2v"];
const RATIOS = ["16:9", "9:16", "1:1", "4:3", "3:4"];
/** Those of `wan2.6-t2v`: the ratios above at 720P, and then at 1080P. */
const VIDEO_SIZES = `1280*720 720*1280 960*960 1088*832 832*1088
  1920*1080 1080*1920 1440*1440 1632*1248 1248*1632`.split(/\s+/);

/** The routes at which a model is served. None for a model that does not exist. */
export function routesOf(model: string): Route[] {
  return VIDEO_MODELS.includes(model) ? ["video"] : (IMAGE_MODELS[model]?.routes ?? []);
}

export function orderOf(route: Route, body: Body): Promise<Order> {
  const limits = IMAGE_MODELS[body.model];
  return limits ? imageOrder(route, body, limits) : videoOrder(body);
}

async function imageOrder(route: Route, body: Body, limits: ImageModel): Promise<Order> {
  const { model, input, parameters = {} } = body;
  const { prompt, images } =
    route === "legacy" ? { prompt: input?.prompt, images: [] } : messageIn(body);
  integer("The number of images", images.length, limits.references);
  const { sizes, count } = limits;
  const named = model === "wan2.7-image" ? NAMED_SIZES[`${parameters.size ?? "2K"}`] : undefined;
  const size = named ?? parameters.size ?? "1328*1328";
  return {
    references: await Promise.all(images.map(reference)),
    shape: "dashscope",
    medium: "image",
    model,
    prompt: text("input.prompt", prompt),
    watermark: parameters.watermark === true,
    count: integer("n", parameters.n ?? count[0], [1, count[1]]),
    size: Array.isArray(sizes)
      ? sizeOf(oneOf("size", size, sizes), "*", {})
      : sizeOf(size, "*", sizes),
    format: "png",
  };
}

function messageIn({ input }: Body) {
  const [message, ...others] = input?.messages ?? [];
  demand(message?.role === "user" && others.length === 0, "One message of the user is required.");
  demand(Array.isArray(message.content), "Input should be a valid list: content");
  const texts = message.content.flatMap((part) => part.text ?? []);
  demand(texts.length === 1, "content must hold exactly one text.");
  return { prompt: texts[0], images: message.content.flatMap((part) => part.image ?? []) };
}

async function reference(url: string | undefined) {
  const picture = await pictureAt(url, { sides: [240, 8000], ratio: 8 });
  demand(!picture.hasAlpha, "An image with an alpha channel is not supported.");
  return picture;
}

/** Unless told in the way that the model understands, it makes the dearer 1080P. */
async function videoOrder({ model, input = {}, parameters = {} }: Body): Promise<Order> {
  const { duration = 5, resolution = "1080P", size = "1920*1080" } = parameters;
  const isFromFrame = model.endsWith("-i2v");
  const firstFrame = input.media?.find(({ type }) => type === "first_frame")?.url;
  const [field, frame] =
    model === "wan2.6-i2v" ? ["input.img_url", input.img_url] : ["input.media", firstFrame];
  const place = model === "wan2.6-t2v" && VIDEO_SIZES.indexOf(oneOf("size", size, VIDEO_SIZES));
  const [tier, ratio] =
    place === false
      ? [resolution, parameters.ratio ?? "16:9"]
      : [place < RATIOS.length ? "720P" : "1080P", RATIOS[place % RATIOS.length]];
  return {
    references: isFromFrame ? [await reference(text(field, frame))] : [],
    shape: "dashscope",
    medium: "video",
    model,
    prompt: isFromFrame ? (input.prompt ?? "") : text("input.prompt", input.prompt),
    watermark: parameters.watermark === true,
    seconds: integer("duration", duration, [2, 15]),
    lines: Number.parseInt(oneOf("resolution", tier, ["720P", "1080P"]), 10),
    ratio: isFromFrame ? "adaptive" : oneOf("ratio", ratio, RATIOS),
  };
}
