import { expect, test } from "vitest";
import { formatContext, parseContext } from "./context-size";

test.each([
  ["", null],
  ["131072", 131072],
  ["131,072", 131072],
  [" 128 K", 128_000],
  ["１２８ｋ", 128_000],
  ["12.8万", 128_000],
  ["1M", 1_000_000],
  ["128", "invalid"],
  ["-8k", "invalid"],
  ["很长", "invalid"],
  ["99999m", "invalid"],
])("the context size %j is %j", (typed, expected) => {
  expect(parseContext(typed)).toBe(expected);
});

test.each([
  [128_000, "128K"],
  [131_072, "128K"],
  [1_048_576, "1M"],
  [1_500_000, "1.5M"],
])("%i tokens are shown as %s", (tokens, expected) => {
  expect(formatContext(tokens)).toBe(expected);
});
