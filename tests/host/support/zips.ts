// ZIPs written field by field, as each system's packer does, or as no honest one would.

import assert from "node:assert/strict";
import { crc32, deflateRawSync } from "node:zlib";
import type { Files } from "./files.ts";

export interface Entry {
  /** Text is written as UTF-8 and flagged so. Bytes go as they are, with no flag. */
  name: string | Buffer;
  content?: string | Buffer;
  /** A Unix mode. Without one, the entry says that MS-DOS made it, as Windows's do. */
  mode?: number;
  /** Sizes and checksum follow the data, as when the packer could not seek. */
  streamed?: boolean;
  flags?: number;
  extra?: Buffer;
  /** These take the place of what `content` would give. */
  method?: number;
  packed?: Buffer;
  size?: number;
  crc?: number;
}

export const [STORED, DEFLATED] = [0, 8];
export const [FILE, PROGRAM, FOLDER, LINK] = [0o100644, 0o100755, 0o40755, 0o120777];
const [STREAMED, UTF8, UNIX] = [0x8, 0x800, 0x300];
const NEW_YEAR_2026 = (46 << 9) | (1 << 5) | 1;

const u16 = (...values: number[]) => Buffer.from(Uint16Array.from(values).buffer);
const u32 = (...values: number[]) => Buffer.from(Uint32Array.from(values).buffer);

export function zipOf(entries: Entry[]): Buffer {
  const [bodies, directory]: [Buffer[], Buffer[]] = [[], []];
  let offset = 0;
  for (const entry of entries) {
    const [name, content] = [Buffer.from(entry.name), Buffer.from(entry.content ?? "")];
    const {
      mode = 0,
      streamed,
      extra = Buffer.alloc(0),
      method = content.length ? DEFLATED : STORED,
    } = entry;
    const packed = entry.packed ?? (method === DEFLATED ? deflateRawSync(content) : content);
    const flags =
      (entry.flags ?? 0) | (typeof entry.name === "string" ? UTF8 : 0) | (streamed ? STREAMED : 0);
    const kind = u16(20, flags, method, 0, NEW_YEAR_2026);
    const sums = u32(entry.crc ?? crc32(content), packed.length, entry.size ?? content.length);
    const lengths = u16(name.length, extra.length);
    const body = Buffer.concat([
      ...[u32(0x04034b50), kind, streamed ? u32(0, 0, 0) : sums, lengths, name, extra, packed],
      ...(streamed ? [u32(0x08074b50), sums] : []),
    ]);
    bodies.push(body);
    directory.push(u32(0x02014b50), u16((mode ? UNIX : 0) | 20), kind, sums, lengths);
    directory.push(u16(0, 0, 0), u32(mode << 16, offset), name, extra);
    offset += body.length;
  }
  const listing = Buffer.concat(directory);
  const end = [
    u32(0x06054b50),
    u16(0, 0, entries.length, entries.length),
    u32(listing.length, offset),
    u16(0),
  ];
  return Buffer.concat([...bodies, listing, ...end]);
}

export function entriesOf(files: Files, changes?: (name: string) => Partial<Entry>): Entry[] {
  return Object.entries(files).map(([name, content]) => ({ name, content, ...changes?.(name) }));
}

/** A Chinese Windows: names in GBK, and nothing says so. */
export function onWindows(files: Files): Entry[] {
  return entriesOf(files, (name) => ({ name: gbk(name) }));
}

/** The Finder: decomposed UTF-8 with no flag, and a shadow of each file under `__MACOSX`. */
export function onMac(files: Files): Entry[] {
  const shadows = Object.keys(files).map((name) => [
    `__MACOSX/${name.replace(/[^/]+$/, "._$&")}`,
    "\0\x05\x16\x07",
  ]);
  return entriesOf({ ...files, ...Object.fromEntries(shadows) }, (name) => ({
    name: Buffer.from(name.normalize("NFD")),
    mode: name.endsWith("/") ? FOLDER : FILE,
    streamed: true,
  }));
}

/** Info-ZIP's field, in which WinRAR and others repeat a local name in UTF-8. */
export function unicodePath(local: Buffer, name: string): Buffer {
  const data = Buffer.concat([Buffer.of(1), u32(crc32(local)), Buffer.from(name)]);
  return Buffer.concat([u16(0x7075, data.length), data]);
}

/** Honest files of 64 MiB each, which pack to a thousandth of that. */
export function zeros(count: number): Entry[] {
  const content = Buffer.alloc(64 << 20);
  const same = {
    method: DEFLATED,
    packed: deflateRawSync(content),
    size: content.length,
    crc: crc32(content),
  };
  return Array.from({ length: count }, (_, index) => ({ name: `${index}.bin`, ...same }));
}

// Node reads GBK but cannot write it.
const GBK = new Map<string, number[]>();
const decoder = new TextDecoder("gbk");
for (let lead = 0x81; lead < 0xff; lead++)
  for (let trail = 0x40; trail < 0xff; trail++)
    GBK.set(decoder.decode(Uint8Array.of(lead, trail)), [lead, trail]);

export function gbk(text: string): Buffer {
  const bytesOf = (letter: string) =>
    letter < "\x80"
      ? letter.charCodeAt(0)
      : (GBK.get(letter) ?? assert.fail(`GBK has no ${letter}`));
  return Buffer.from([...text].flatMap(bytesOf));
}
