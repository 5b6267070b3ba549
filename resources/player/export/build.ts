// Reads a built folder.

import { isUtf8 } from "node:buffer";
import { readdirSync, readFileSync } from "node:fs";
import { extname, join, relative, sep } from "node:path";

/** By path, with forward slashes. */
export type Build = Map<string, { type: string; bytes: Buffer }>;

/** Browsers recognise fonts and the rest by their content. */
const EXTENSIONS = {
  "application/json": ".json",
  "application/pdf": ".pdf",
  "application/wasm": ".wasm",
  "application/xml": ".xml",
  "audio/aac": ".aac",
  "audio/flac": ".flac",
  "audio/mp4": ".m4a",
  "audio/mpeg": ".mp3",
  "audio/ogg": ".ogg .oga .opus",
  "audio/wav": ".wav",
  "image/avif": ".avif",
  "image/gif": ".gif",
  "image/jpeg": ".jpg .jpeg",
  "image/png": ".png",
  "image/svg+xml": ".svg",
  "image/webp": ".webp",
  "text/css": ".css",
  "text/html": ".html .htm",
  "text/javascript": ".js .mjs",
  "text/plain": ".txt",
  "text/vtt": ".vtt",
  "video/mp4": ".mp4",
  "video/webm": ".webm",
};

export function readBuild(folder: string): Build {
  const paths = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)).replaceAll(sep, "/"));
  return new Map(
    paths.sort().map((path) => {
      const type = typeOf(path);
      const bytes = readFileSync(join(folder, path));
      const isGbkPage = type === "text/html" && !isUtf8(bytes);
      const text = isGbkPage && new TextDecoder("gb18030").decode(bytes);
      return [path, { type, bytes: text ? Buffer.from(text) : bytes }];
    }),
  );
}

function typeOf(path: string): string {
  const extension = extname(path).toLowerCase();
  const known = Object.entries(EXTENSIONS).find(([, list]) => list.split(" ").includes(extension));
  return known?.[0] ?? "application/octet-stream";
}

/** The path that `address` names in the file at `from`, or null if that is outside the work. */
export function pathOf(address: string, from: string): string | null {
  // A made-up folder, so that an address which climbs out of it can be told.
  const root = "file:///imaginary/";
  const url = URL.parse(address, root + from.split("/").map(encodeURIComponent).join("/"));
  if (!url?.href.startsWith(root)) return null;
  const path = url.pathname.slice(new URL(root).pathname.length);
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}
