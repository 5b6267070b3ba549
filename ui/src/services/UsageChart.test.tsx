import { render, screen } from "@testing-library/react";
import { expect, test } from "vitest";
import { toChart } from "./chart";
import { formatPoints } from "./names";
import { UsageChart } from "./UsageChart";

const dates = ["2026-02-28", "2026-03-01", "2026-03-02"];
const date = "2026-03-01";

test("the bars can be read as a table", () => {
  const days = [
    { date, ability: "transcription", points: 0.5, calls: 1 },
    { date, ability: "chat", points: 2, calls: 3 },
    { date: "2026-03-02", ability: "chat", points: 1200, calls: 9 },
  ] as const;
  render(<UsageChart usage={{ dates, days: [...days] }} />);
  const rows = screen
    .getAllByRole("row")
    .map((row) => [...row.children].map((cell) => cell.textContent));
  expect(rows).toEqual([
    ["日期", "对话", "语音识别"],
    ["3月1日", "2", "0.5"],
    ["3月2日", "1,200", "0"],
  ]);
});

test("with no use there is no chart", () => {
  render(<UsageChart usage={{ dates, days: [] }} />);
  screen.getByText("最近 3 天还没有用量");
  expect(screen.queryByRole("figure")).toBeNull();
});

test.each([
  [0, 0.1],
  [0.3, 0.4],
  [1, 1],
  [81, 100],
  [1200, 2000],
])("a day of %d points has a scale up to %d", (points, top) => {
  expect(toChart({ dates, days: [{ date, ability: "chat", points, calls: 1 }] }).top).toBe(top);
});

test.each([
  [0, "0"],
  [0.004, "<0.01"],
  [0.1 + 0.2, "0.3"],
  [1234.56, "1,234.6"],
])("%d points read as %s", (points, text) => {
  expect(formatPoints(points)).toBe(text);
});
