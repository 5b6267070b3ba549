import { expect, test } from "vitest";
import { formatSize } from "./format";

test.each([
  [0, "0 字节"],
  [1536, "2 KB"],
  [5.25 * 1024 ** 2, "5.3 MB"],
  [3 * 1024 ** 3, "3.00 GB"],
])("%i bytes read %s", (bytes, expected) => {
  expect(formatSize(bytes)).toBe(expected);
});
