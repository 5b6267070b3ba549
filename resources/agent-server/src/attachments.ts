// Reads attached images when a request needs them, so that histories hold no image data.

import { lstat, readFile } from "node:fs/promises";
import { join } from "node:path";
import type { ImageContent, TextContent } from "@earendil-works/pi-ai";
import { isRecord } from "./jsonl.ts";

/** Ids come from the history file, so they must not be able to name a path. */
const ID = /^[0-9a-f]{32}\.(png|jpg|webp|gif)$/;
const MAX_BYTES = 20 * 1024 * 1024;

/** Matched against the first bytes in hex. */
const SIGNATURES: [RegExp, string][] = [
  [/^89504e47/, "image/png"],
  [/^ffd8ff/, "image/jpeg"],
  [/^47494638/, "image/gif"],
  [/^52494646.{8}57454250/, "image/webp"],
];

export async function loadImages(
  dir: string,
  attachments: unknown[],
): Promise<(ImageContent | TextContent)[]> {
  const blocks: (ImageContent | TextContent)[] = [];
  for (const { id, name } of attachments.filter(isRecord)) {
    if (typeof id !== "string" || !ID.test(id)) continue;
    // `.model` is the smaller copy that the host makes of a large image.
    const image = (await readImage(dir, `${id}.model`)) ?? (await readImage(dir, id));
    blocks.push(
      image ?? {
        type: "text",
        text: `[图片「${typeof name === "string" ? name : id}」已丢失，无法查看]`,
      },
    );
  }
  return blocks;
}

async function readImage(dir: string, name: string): Promise<ImageContent | undefined> {
  const path = join(dir, name);
  try {
    // A link in a shared project could send any picture on this computer to the provider.
    const [folder, file] = await Promise.all([lstat(dir), lstat(path)]);
    if (!folder.isDirectory() || !file.isFile() || file.size > MAX_BYTES) return undefined;
    const bytes = await readFile(path);
    const head = bytes.toString("hex", 0, 12);
    const mimeType = SIGNATURES.find(([signature]) => signature.test(head))?.[1];
    return mimeType ? { type: "image", mimeType, data: bytes.toString("base64") } : undefined;
  } catch {
    return undefined;
  }
}
