// The display's own pixels, so that "shown" means the same for every program, and needs nothing inside it.

import assert from "node:assert/strict";
import { closeSync, mkdtempSync, openSync, readSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import sharp from "sharp";
import { type Computer, ORDINARY_USER } from "./computer.ts";

const PATIENCE_MS = 30_000;

export class Screen {
  readonly width: number;
  readonly height: number;
  readonly #folder: string;
  readonly #file: number;
  readonly #firstPixel: number;

  static async start(computer: Computer, size: string): Promise<Screen> {
    // Xvfb flushes this file at every change, which costs nothing in memory.
    const folder = mkdtempSync("/dev/shm/makelore-");
    ORDINARY_USER?.share(folder);
    await computer.startDisplay(size, "-nocursor", "-fbdir", folder);
    return new Screen(folder);
  }

  /** The file is an XWD: a header, a table of colours, and rows of 32-bit pixels. */
  private constructor(folder: string) {
    this.#folder = folder;
    this.#file = openSync(join(folder, "Xvfb_screen0"), "r");
    const header = Buffer.alloc(100);
    readSync(this.#file, header, { position: 0 });
    [this.width, this.height] = [header.readUInt32BE(16), header.readUInt32BE(20)];
    assert.equal(header.readUInt32BE(48), this.width * 4);
    this.#firstPixel = header.readUInt32BE(0) + header.readUInt32BE(76) * 12;
  }

  /** Each as 0xRRGGBB, to the right from `x`, and on through the rows below. */
  pixels(x: number, y: number, count: number): Uint32Array {
    const pixels = new Uint32Array(count);
    readSync(this.#file, pixels, { position: this.#firstPixel + (y * this.width + x) * 4 });
    return pixels.map((pixel) => pixel & 0xffffff);
  }

  png(): Promise<Buffer> {
    const { width, height } = this;
    const bytes = Buffer.alloc(width * height * 3);
    for (const [index, pixel] of this.pixels(0, 0, width * height).entries())
      bytes.writeUIntBE(pixel, index * 3, 3);
    return sharp(bytes, { raw: { width, height, channels: 3 } })
      .png()
      .toBuffer();
  }

  [Symbol.dispose](): void {
    closeSync(this.#file);
    rmSync(this.#folder, { recursive: true });
  }
}

/** Looks about once a millisecond, and gives the time at which `isShown` first held. */
export async function whenShown(isShown: () => boolean, everyMs = 1): Promise<number> {
  const deadline = performance.now() + PATIENCE_MS;
  while (!isShown()) {
    assert.ok(performance.now() < deadline, "the screen never showed it");
    await setTimeout(everyMs);
  }
  return performance.now();
}
