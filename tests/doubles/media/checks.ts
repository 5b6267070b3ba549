// Readers of an order's parts. Each throws `Invalid` where the real service answers 400.

import type { Call } from "../model/index.ts";
import { demand } from "../vendor/failures.ts";
import { inspect, type Picture, type Size } from "./pictures.ts";

export type Range = readonly [least: number, most: number];

export interface SizeLimits {
  area?: Range;
  sides?: Range;
  /** Of the long side to the short one. */
  ratio?: number;
}

/** Its fields are only what the client claims, and each is checked as it is read. */
export function jsonOf<Body>({ headers, body, bytes }: Call): Body {
  demand(headers["content-type"]?.startsWith("application/json") && body, "The body is not JSON.");
  // Ark's SDK sends null for each parameter that it was not given.
  return JSON.parse(bytes.toString(), (_, value) => value ?? undefined);
}

export function integer(name: string, value: unknown, [least, most]: Range): number {
  const isWithin = typeof value === "number" && value >= least && value <= most;
  demand(isWithin && Number.isInteger(value), `${name} must be from ${least} to ${most}.`);
  return value;
}

export function oneOf<Choice extends string>(
  name: string,
  value: unknown,
  choices: readonly Choice[],
): Choice {
  const choice = choices.find((it) => it === value);
  demand(choice, `${name} must be one of ${choices.join(", ")}, not ${value}.`);
  return choice;
}

export function text(name: string, value: unknown, longest = Number.POSITIVE_INFINITY): string {
  demand(typeof value === "string" && value, `Field required: ${name}`);
  demand([...value].length <= longest, `${name} is longer than ${longest} characters.`);
  return value;
}

export function sizeOf(value: unknown, separator: "x" | "*", limits: SizeLimits): Size {
  const [, width, height] = new RegExp(`^(\\d+)[${separator}](\\d+)$`).exec(`${value}`) ?? [];
  demand(width && height, `size must be width${separator}height, not ${value}.`);
  return within("size", [Number(width), Number(height)], limits);
}

function within(name: string, size: Size, { area, sides, ratio }: SizeLimits): Size {
  if (area) integer(`The pixels of ${name}`, size[0] * size[1], area);
  if (sides) for (const side of size) integer(`A side of ${name}`, side, sides);
  if (ratio) demand(Math.max(...size) <= ratio * Math.min(...size), `${name} is too narrow.`);
  return size;
}

export async function pictureIn(bytes: Uint8Array, megabytes: number): Promise<Picture> {
  demand(bytes.length <= megabytes << 20, `The image is larger than ${megabytes} MB.`);
  const picture = await inspect(bytes);
  demand(picture, "The image cannot be decoded.");
  oneOf("The image's format", picture.format, ["png", "jpeg", "webp"]);
  return picture;
}

/** A real vendor also fetches a public address, which no test has. */
export async function pictureAt(url: unknown, limits: SizeLimits): Promise<Picture> {
  const [prefix] = /^data:image\/[a-z]+;base64,/.exec(`${url}`) ?? [];
  demand(prefix, "The image could not be downloaded.");
  const picture = await pictureIn(Buffer.from(`${url}`.slice(prefix.length), "base64"), 10);
  within("the image", picture.size, limits);
  return picture;
}
