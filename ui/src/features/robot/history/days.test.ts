import { expect, test } from "vitest";
import { devicesIn, formatDay, shownDay } from "./days";

const days = [
  { deviceId: "", deviceName: "", day: "2026-12-25", turns: 1 },
  { deviceId: "d", deviceName: "讲台", day: "2026-12-24", turns: 2 },
  { deviceId: "d", deviceName: "讲台", day: "2026-12-20", turns: 3 },
];

test.each([
  [{}, 0],
  [{ deviceId: "d" }, 1],
  [{ deviceId: "d", day: "2026-12-20" }, 2],
  [{ deviceId: "d", day: "2026-12-25" }, 1],
  [{ deviceId: "gone", day: "2026-12-20" }, 0],
])("choosing %j shows day %i", (chosen, index) => {
  expect(shownDay(days, chosen)).toBe(days[index]);
});

test("each device is listed once", () => {
  expect(devicesIn(days)).toEqual([
    { value: "", label: "试聊" },
    { value: "d", label: "讲台" },
  ]);
});

test.each([
  ["2026-12-25", "今天"],
  ["2026-01-05", "1月5日"],
  ["2025-12-25", "2025年12月25日"],
])("%s reads %s", (day, text) => {
  expect(formatDay(day, new Date(2026, 11, 25, 23))).toBe(text);
});
