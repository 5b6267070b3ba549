import { expect, test } from "vitest";
import { formatDuration, formatSize, formatWhen } from "./format";

test.each([
  [0, "0 字节"],
  [1536, "2 KB"],
  [5.25 * 1024 ** 2, "5.3 MB"],
  [3 * 1024 ** 3, "3.00 GB"],
])("%i bytes read %s", (bytes, expected) => {
  expect(formatSize(bytes)).toBe(expected);
});

test.each([
  [20, "1 秒"],
  [59_600, "1 分 0 秒"],
  [3_720_000, "1 小时 2 分"],
])("%i ms reads %s", (ms, expected) => {
  expect(formatDuration(ms)).toBe(expected);
});

test.each([
  ["2026-03-05T09:07", "今天 09:07"],
  ["2026-03-04T23:59", "3月4日 23:59"],
  ["2025-03-05T09:07", "2025年3月5日"],
])("%s is %s", (moment, text) => {
  expect(formatWhen(Date.parse(moment), new Date("2026-03-05T12:00"))).toBe(text);
});
