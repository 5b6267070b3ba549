// What the doubles deliver, and how they read the pictures that they are given.

import { readFileSync } from "node:fs";
import { join } from "node:path";

export type Size = [width: number, height: number];
export type Format = "png" | "jpeg" | "webp";

export interface Picture {
  format: string;
  size: Size;
  hasAlpha: boolean;
  hasExif: boolean;
}

/** Every video, whatever was ordered: five seconds of H.264 at 640x360. `clip.sh` made it. */
export const CLIP = readFileSync(join(import.meta.dirname, "clip.mp4"));

/** The top of the sky, the horizon, the sun, and the nearest land. */
const PALETTES = [
  ["#6d83b8", "#fbc9a4", "#fff3d6", "#2f3d63"],
  ["#9fd4d9", "#f6f1d5", "#f7a85c", "#1f6b62"],
  ["#151c45", "#7a5aa0", "#f8efd0", "#10142e"],
  ["#f2a58a", "#fdeccb", "#d9482f", "#8a3b2e"],
  ["#cfe0f2", "#fdf2f4", "#f08fa3", "#4f6fa3"],
  ["#e9c46a", "#fbf3d9", "#ffffff", "#4c6b3a"],
  ["#3f7fb5", "#c4ecf0", "#fffbe0", "#123f6b"],
] as const;

/** Most tests draw nothing, and need not wait for it to load. */
const sharp = async (bytes: Uint8Array) => (await import("sharp")).default(bytes);

/** Hills under a sun. Each `seed` gives others, and seven in a row differ in colour too. */
export async function draw(seed: number, size: Size, format: Format = "png"): Promise<Buffer> {
  const picture = (await sharp(Buffer.from(landscape(seed, size)))).removeAlpha();
  return picture.toFormat(format, { compressionLevel: 2 }).toBuffer();
}

/** Undefined for what is no picture. */
export async function inspect(bytes: Uint8Array): Promise<Picture | undefined> {
  try {
    const { format, width, height, hasAlpha, exif } = await (await sharp(bytes)).metadata();
    return { format, size: [width, height], hasAlpha, hasExif: exif !== undefined };
  } catch {
    return undefined;
  }
}

function landscape(seed: number, [width, height]: Size): string {
  const [sky, horizon, sun, land] = PALETTES[seed % PALETTES.length] ?? PALETTES[0];
  const chance = (salt: number) => Math.abs(Math.sin(seed * 12.99 + salt * 78.23) * 43_758.5) % 1;
  const [x, y] = [width * (0.2 + 0.6 * chance(1)), height * (0.22 + 0.16 * chance(2))];
  const radius = Math.min(width, height) * (0.08 + 0.06 * chance(3));
  const ridge = (row: number) => {
    const points = Array.from({ length: 97 }, (_, step) => {
      const along = (step / 96) * (3 + 5 * chance(10 + row)) + 7 * chance(20 + row);
      const rise = 0.05 * Math.sin(along) + 0.02 * Math.sin(along * 2.3);
      return `${(width * step) / 96},${height * (0.54 + 0.11 * row + rise)}`;
    });
    return `<path d="M0,${height} L${points.join(" ")} V${height}Z" fill="${land}"
      fill-opacity="${0.22 + 0.2 * row}"/>`;
  };
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}">
    <linearGradient id="sky" x2="0" y2="0.65">
      <stop stop-color="${sky}"/><stop offset="1" stop-color="${horizon}"/>
    </linearGradient>
    <rect width="${width}" height="${height}" fill="url(#sky)"/>
    <circle cx="${x}" cy="${y}" r="${radius * 1.5}" fill="${sun}" fill-opacity="0.2"/>
    <circle cx="${x}" cy="${y}" r="${radius}" fill="${sun}"/>
    ${[0, 1, 2, 3].map(ridge).join("")}
  </svg>`;
}
