// Files for tests to use, and a way to see that a folder stayed as it was.

import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { crc32, deflateSync } from "node:zlib";
import { filesIn } from "../../e2e/support/computer.ts";

/** A whole PNG, one pixel high. Each width is another picture. */
export function png(width = 1): Buffer {
  const number = (value: number) => Buffer.from(value.toString(16).padStart(8, "0"), "hex");
  const chunk = (name: string, data: Buffer) => {
    const body = Buffer.concat([Buffer.from(name), data]);
    return Buffer.concat([number(data.length), body, number(crc32(body))]);
  };
  return Buffer.concat([
    Buffer.from("89504e470d0a1a0a", "hex"),
    chunk("IHDR", Buffer.concat([number(width), number(1), Buffer.from([8, 0, 0, 0, 0])])),
    chunk("IDAT", deflateSync(Buffer.alloc(width + 1))),
    chunk("IEND", Buffer.alloc(0)),
  ]);
}

export const WAV = Buffer.from("RIFF\x24\0\0\0WAVEfmt \x10\0\0\0", "latin1");
/** `// 点亮LED` in GBK, with Windows line ends. */
export const SKETCH = Buffer.from("// \xb5\xe3\xc1\xc1LED\r\ndelay(100);\r\n", "latin1");

export type Files = Record<string, string | Buffer>;

export function putFiles(folder: string, files: Files): void {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

export function contentsOf(
  folder: string,
  encoding: BufferEncoding = "utf8",
): Record<string, string> {
  return Object.fromEntries(
    [...filesIn(folder)].map(([path, bytes]) => [
      path.slice(folder.length + 1),
      bytes.toString(encoding),
    ]),
  );
}
