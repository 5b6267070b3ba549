// Small files that grow enormous when they are opened. None is ever held unpacked here.

import { constants, crc32, deflateRawSync } from "node:zlib";
import { DEFLATED, type Entry, entriesOf, zipOf } from "../../host/support/zips.ts";

export const MIB = 1 << 20;

const le16 = (...values: number[]) => Buffer.from(Uint16Array.from(values).buffer);
const le32 = (...values: number[]) => Buffer.from(Uint32Array.from(values).buffer);
const be32 = (...values: number[]) => le32(...values).swap32();
const hex = (text: string) => Buffer.from(text.replaceAll(" ", ""), "hex");

type Run = [content: string | Buffer, times: number];

/** A flushed deflate block stands alone, so one can be repeated. */
function deflated(...runs: Run[]) {
  const blocks: Buffer[] = [];
  let [size, crc] = [0, 0];
  for (const [content, times] of runs) {
    const bytes = Buffer.from(content);
    const block = deflateRawSync(bytes, { finishFlush: constants.Z_FULL_FLUSH });
    for (let time = 0; time < times; time++) {
      blocks.push(block);
      [size, crc] = [size + bytes.length, crc32(bytes, crc)];
    }
  }
  return { method: DEFLATED, packed: Buffer.concat([...blocks, deflateRawSync("")]), size, crc };
}

/** A ZIP entry of so many MiB of one letter. */
export function swollen(name: string, mebibytes: number): Entry {
  return { name, ...deflated(["a".repeat(MIB), mebibytes]) };
}

/** A directory that lists `count` names, all for the one body that `entry` has. It is ZIP64. */
export function overlapping(
  entry: Entry,
  count: number,
  nameOf: (index: number) => string,
): Buffer {
  const single = zipOf([entry]);
  const start = single.readUInt32LE(single.length - 6);
  const fixed = single.subarray(start, start + 46);
  const listing = Buffer.alloc(count * (46 + Buffer.byteLength(nameOf(count))));
  let end = 0;
  for (let index = 0; index < count; index++) {
    fixed.copy(listing, end);
    const length = listing.write(nameOf(index), end + 46);
    listing.writeUInt16LE(length, end + 28);
    end += 46 + length;
  }
  return Buffer.concat([
    single.subarray(0, start),
    listing.subarray(0, end),
    ...[le32(0x06064b50, 44, 0), le16(45, 45), le32(0, 0, count, 0, count, 0, end, 0, start, 0)],
    le32(0x07064b50, 0, start + end, 0, 1),
    ...[le32(0x06054b50), le16(0, 0, 0xffff, 0xffff), le32(0xffffffff, 0xffffffff), le16(0)],
  ]);
}

function zlibOfZeros(length: number): Buffer {
  const { packed } = deflated(
    [Buffer.alloc(MIB), Math.floor(length / MIB)],
    [Buffer.alloc(length % MIB), 1],
  );
  const adler = be32((length % 65521) * 65536 + 1);
  return Buffer.concat([hex("7801"), packed, adler]);
}

function pngChunk(name: string, ...data: Buffer[]): Buffer {
  const body = Buffer.concat([Buffer.from(name), ...data]);
  return Buffer.concat([be32(body.length - 4), body, be32(crc32(body))]);
}

const PIXELS = { grey: [8, 0, 1], rgb: [8, 2, 3], rgba16: [16, 6, 8] } as const;

/** Whole and valid. */
export function blackPng(
  [width, height]: [number, number],
  pixel: keyof typeof PIXELS,
  ...chunks: Buffer[]
): Buffer {
  const [depth, colour, bytes] = PIXELS[pixel];
  return Buffer.concat([
    hex("89504e470d0a1a0a"),
    pngChunk("IHDR", be32(width, height), Buffer.of(depth, colour, 0, 0, 0)),
    ...chunks,
    pngChunk("IDAT", zlibOfZeros(height * (1 + width * bytes))),
    pngChunk("IEND"),
  ]);
}

export function pngWithSwollenProfile(): Buffer {
  return blackPng([8, 8], "rgb", pngChunk("iCCP", Buffer.from("p\0\0"), zlibOfZeros(480 * MIB)));
}

/** Those that are not PNG only claim their size, which is all that a decoder needs to allocate. */
export function pictureBombs(): Record<string, Buffer> {
  return {
    "a PNG of 66 megapixels": blackPng([8125, 8125], "grey"),
    "a PNG of 400 megapixels": blackPng([20_000, 20_000], "grey"),
    "a PNG of 64 megapixels of 8 bytes": blackPng([8000, 8000], "rgba16"),
    "a PNG two million pixels wide": blackPng([2_000_000, 1], "grey"),
    "a JPEG of 16,000 pixels a side": Buffer.concat([
      hex("ffd8 ffdb 0043 00"),
      Buffer.alloc(64, 1),
      hex("ffc2 0011 08 3e80 3e80 03 011100 021100 031100"),
      hex("ffc4 0014 00 01000000000000000000000000000000 00"),
      hex("ffda 000c 03 0100 0200 0300 000000 0000 ffd9"),
    ]),
    "a WebP of 16,384 pixels a side": Buffer.concat([
      ...[Buffer.from("RIFF"), le32(20), Buffer.from("WEBPVP8L"), le32(8)],
      hex("2f ffffff1f 888808"),
    ]),
    "a GIF of one pixel whose frame has 65,535 a side": Buffer.concat([
      Buffer.from("GIF89a"),
      hex("0100 0100 800000 000000 ffffff 2c 0000 0000 ffff ffff 00 02 02 4401 00 3b"),
    ]),
  };
}

/** Under a header that suits a roster and the museum alike. Every sheet names the same part. */
export function workbook(rows: Run, { sheets = 1, text = ["小明", 1] as Run } = {}): Buffer {
  const relation = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
  const relations = (type: string, target: string) =>
    `<Relationships><Relationship Id="r" Type="${relation}/${type}" Target="${target}"/></Relationships>`;
  const listed = Array.from(
    { length: sheets },
    (_, index) => `<sheet name="表${index}" sheetId="${index + 1}" r:id="r"/>`,
  );
  const header = ["姓名", "提示词"].map((name) => `<c t="inlineStr"><is><t>${name}</t></is></c>`);
  const part = (name: string, before: string, run: Run, after: string): Entry => ({
    name,
    ...deflated([before, 1], run, [after, 1]),
  });
  return zipOf([
    ...entriesOf({
      "[Content_Types].xml": "<Types/>",
      "_rels/.rels": relations("officeDocument", "xl/workbook.xml"),
      "xl/workbook.xml": `<workbook xmlns:r="${relation}"><sheets>${listed.join("")}</sheets></workbook>`,
      "xl/_rels/workbook.xml.rels": relations("worksheet", "worksheets/sheet1.xml"),
    }),
    part("xl/sharedStrings.xml", "<sst><si><t>", text, "</t></si></sst>"),
    part(
      "xl/worksheets/sheet1.xml",
      `<worksheet><sheetData><row>${header.join("")}</row>`,
      rows,
      "</sheetData></worksheet>",
    ),
  ]);
}

/** A row of `workbook`, with its one shared text in each cell. */
export function rowOf(cells: number): string {
  return `<row>${'<c t="s"><v>0</v></c>'.repeat(cells)}</row>`;
}

/** Rows of `workbook` with one cell each, in the 200th column. */
export function wideRows(count: number): string {
  const row = (index: number) => `<row><c r="GR${index + 2}" t="s"><v>0</v></c></row>`;
  return Array.from({ length: count }, (_, index) => row(index)).join("");
}

/** Excel 97, with 姓名 in A1 and a number at `[row, column]`, counted from 0. */
export function oldWorkbook(far: [row: number, column: number]): Buffer {
  const record = (type: number, ...data: Buffer[]) => {
    const body = Buffer.concat(data);
    return Buffer.concat([le16(type, body.length), body]);
  };
  const begin = (kind: number) => record(0x809, le16(0x600, kind), Buffer.alloc(12));
  const globals = (sheetAt: number) =>
    Buffer.concat([begin(5), record(0x85, le32(sheetAt), hex("0000 0100 41")), record(0xa)]);
  const stream = Buffer.concat(
    [
      globals(globals(0).length),
      begin(0x10),
      record(0x204, le16(0, 0, 0, 2), Buffer.of(1), Buffer.from("姓名", "utf16le")),
      record(0x203, le16(...far, 0), Buffer.from(Float64Array.of(12).buffer)),
      record(0xa),
    ],
    4096,
  );
  // A compound file: its header, a sector of chains, one of names, and the stream's eight.
  const [FREE, END] = [0xffffffff, 0xfffffffe];
  const sector = (...data: Buffer[]) => Buffer.concat([...data, Buffer.alloc(512, 0xff)], 512);
  const named = (name: string, type: number, child: number, start: number, size: number) =>
    Buffer.concat([
      Buffer.concat([Buffer.from(name, "utf16le")], 64),
      ...[le16(name.length * 2 + 2), Buffer.of(type, 1), le32(FREE, FREE, child)],
      ...[Buffer.alloc(36), le32(start, size, 0)],
    ]);
  return Buffer.concat([
    sector(
      ...[hex("d0cf11e0a1b11ae1"), Buffer.alloc(16), le16(0x3e, 3, 0xfffe, 9, 6, 0, 0, 0)],
      le32(0, 1, 1, 0, 4096, END, 0, END, 0, 0),
    ),
    sector(le32(0xfffffffd, END, 3, 4, 5, 6, 7, 8, 9, END)),
    Buffer.concat([named("Root Entry", 5, 1, END, 0), named("Workbook", 2, FREE, 2, 4096)], 512),
    stream,
  ]);
}

/** Each overflows the stack of a parser that recurses, or takes a careless one quadratic time. */
export function tangledMarkdown(length: number): string[] {
  const filled = (unit: string, share = 1) => unit.repeat((length * share) / unit.length);
  return [
    `${filled(">")}深`,
    `${filled("- ")}深`,
    `${filled("*a ", 0.5)}深${filled(" a*", 0.5)}`,
    `${filled("![", 0.3)}深${filled("](a)", 0.6)}`,
    `${filled("|a", 0.25)}\n${filled("|-", 0.25)}\n${filled("a\n", 0.4)}`,
  ];
}

/** Lines of front matter: a billion laughs, and nesting in both of YAML's styles. */
export function tangledYaml(): string[] {
  const laughs = Array.from(
    { length: 10 },
    (_, level) => `l${level}: &l${level} [${Array(10).fill(level ? `*l${level - 1}` : "哈")}]`,
  );
  const steps = Array.from({ length: 1000 }, (_, level) => `${" ".repeat(level)}a:`);
  return [laughs.join("\n"), `a: ${"[".repeat(100_000)}${"]".repeat(100_000)}`, steps.join("\n")];
}
