import { expect, test } from "vitest";
import type { CheckedRow, RowOutcome } from "../contract";
import { filled, linesOf, listed, outcomesOf } from "./lines";

const ready: RowOutcome = { state: "ready" };
const invalid: RowOutcome = { state: "invalid", message: "重复了。" };

function checked(outcome: RowOutcome, department = ""): CheckedRow {
  return {
    outcome,
    row: { place: "第 2 行", name: "", username: "", phone: "", department, role: "" },
  };
}

test("a corrected row stays first, and a new problem shows wherever it is", () => {
  const lines = linesOf([ready, ready, invalid, ready, ready].map((outcome) => checked(outcome)));
  const later = [ready, ready, ready, ready, invalid].map((outcome) => checked(outcome));
  expect(listed(lines, outcomesOf(lines, later), 1).map(({ id }) => id)).toEqual([2, 0, 4]);
});

test("outcomes follow their rows when one is skipped", () => {
  const lines = linesOf([checked(ready), checked(ready), checked(ready)]).map((line) => ({
    ...line,
    skipped: line.id === 1,
  }));
  const outcomes = outcomesOf(filled(lines, ""), [checked(ready), checked(invalid)]);
  expect([...outcomes]).toEqual([
    [0, ready],
    [2, invalid],
  ]);
});

test("the chosen class goes only to rows that have none", () => {
  const lines = linesOf([checked(ready, "一班"), checked(ready, " ")]);
  expect(filled(lines, "二班 ").map(({ row }) => row.department)).toEqual(["一班", "二班"]);
});
