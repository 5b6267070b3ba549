// OpenAI Images: generations in JSON, and edits in a multipart form.

import type { ServerResponse } from "node:http";
import type { Call } from "../model/index.ts";
import { send } from "../model/respond.ts";
import { demand } from "../vendor/failures.ts";
import { integer, jsonOf, oneOf, pictureIn, sizeOf, text } from "./checks.ts";
import type { Picture } from "./pictures.ts";
import { type Order, type Studio, TurnedAway } from "./studio.ts";

const MODELS = ["gpt-image-2.6-flare", "gpt-image-2.6-sunburst"];
const SIZES = { area: [655_360, 8_294_400], sides: [16, 3840], ratio: 3 } as const;
/** Unlike the other vendors it refuses any other, such as DALL·E's `response_format`. */
const PARAMETERS =
  "model prompt n size quality output_format output_compression background moderation user".split(
    " ",
  );

export async function openAi(studio: Studio, call: Call, response: ServerResponse): Promise<void> {
  const order = call.path.endsWith("/edits") ? await edit(call) : orderOf(jsonOf(call), []);
  const job = await studio.make(order, response);
  if (!job) return;
  if (job.status === "moderated") throw new TurnedAway("refusal");
  if (job.status === "failed") {
    const message = "The server had an error while processing your request.";
    return send(response, 500, { error: { message, type: "server_error", code: null } });
  }
  send(response, 200, {
    created: Math.floor(Date.now() / 1000),
    data: job.results.map(({ bytes }) => ({ b64_json: bytes.toString("base64") })),
    usage: { input_tokens: 50, output_tokens: 1056, total_tokens: 1106 },
  });
}

async function edit({ headers, bytes }: Call): Promise<Order> {
  const type = headers["content-type"] ?? "";
  demand(type.startsWith("multipart/form-data"), "Could not parse multipart form.");
  const form = await new Response(bytes, { headers: { "content-type": type } }).formData();
  demand(form.getAll("image").length <= 1, "Duplicate parameter: 'image'. Use 'image[]'.");
  const files = [...form.getAll("image"), ...form.getAll("image[]")];
  integer("The number of images", files.length, [1, 16]);
  const references = files.map(async (file) => {
    demand(file instanceof File, "Invalid type for 'image': expected a file.");
    oneOf("The image's mimetype", file.type, ["image/png", "image/jpeg", "image/webp"]);
    return pictureIn(await file.bytes(), 50);
  });
  for (const name of ["image", "image[]", "mask"]) form.delete(name);
  const fields = { ...Object.fromEntries(form), n: Number(form.get("n") ?? 1) };
  return orderOf(fields, await Promise.all(references));
}

function orderOf(fields: Record<string, unknown>, references: Picture[]): Order {
  for (const name in fields) demand(PARAMETERS.includes(name), `Unknown parameter: '${name}'.`);
  const { model, prompt, n = 1, size: asked = "auto", quality = "auto", output_format } = fields;
  const size = sizeOf(asked === "auto" ? "1024x1024" : asked, "x", SIZES);
  demand(size[0] % 16 === 0 && size[1] % 16 === 0, "Both sides must be multiples of 16.");
  oneOf("quality", quality, ["auto", "low", "medium", "high"]);
  return {
    shape: "openai",
    medium: "image",
    model: oneOf("model", model, MODELS),
    prompt: text("prompt", prompt, 32_000),
    references,
    watermark: false,
    count: integer("n", n, [1, 10]),
    size,
    format: oneOf("output_format", output_format ?? "png", ["png", "jpeg", "webp"]),
  };
}
