// Image and video vendors, written from their own references and SDKs. `VendorDouble` serves them.

import type { ServerResponse } from "node:http";
import type { Call } from "../model/index.ts";
import { Invalid } from "../vendor/failures.ts";
import { ark } from "./ark.ts";
import { dashScope } from "./dashscope.ts";
import { openAi } from "./openai.ts";
import type { Studio } from "./studio.ts";

export { CLIP, draw, inspect } from "./pictures.ts";
export { type Fate, type Shape, Studio, TurnedAway } from "./studio.ts";

const APIS = [
  [/^POST \/v1\/images\/(generations|edits)$/, openAi],
  [/^POST \/api\/v3\/(images\/generations|contents\/generations\/tasks)$/, ark],
  [/^(GET|DELETE) \/api\/v3\/contents\/generations\/tasks/, ark],
  [/^POST \/api\/v1\/services\/aigc\/|^(GET|POST) \/api\/v1\/tasks\//, dashScope],
] as const;

/** False if the route is none of theirs. */
export async function answerMedia(
  studio: Studio,
  call: Call,
  response: ServerResponse,
): Promise<boolean> {
  const [, api] = APIS.find(([route]) => route.test(`${call.method} ${call.path}`)) ?? [];
  try {
    await api?.(studio, call, response);
  } catch (error) {
    if (error instanceof Invalid) studio.complaints.push(error.message);
    throw error;
  }
  return api !== undefined;
}
