import { expect, test } from "vitest";
import { parseAllowance } from "./allowance";

test.each([
  ["", null],
  ["　", null],
  ["0", 0],
  ["５０", 50],
  ["1，000 点", 1000],
  ["2。5", 2.5],
  [".5", 0.5],
  ["-1", Number.NaN],
  ["1e3", Number.NaN],
  ["五十", Number.NaN],
  ["点", Number.NaN],
  [",", Number.NaN],
])("an allowance typed as “%s” is %s", (typed, points) => {
  expect(parseAllowance(typed)).toBe(points);
});
