import { expect, test } from "vitest";
import { findProblems, toDetails } from "./details";

const typed = { name: " 王小明 ", age: "", gender: "unsaid" };

test.each([
  ["", null],
  [" 12 ", 12],
  ["１２", 12],
])("the age %j is %j", (age, expected) => {
  expect(findProblems({ ...typed, age })).toEqual({});
  expect(toDetails({ ...typed, age })).toEqual({ name: "王小明", age: expected, gender: null });
});

test.each(["0", "121", "-3", "1.5", "1e1", "十二"])("the age %j is refused", (age) => {
  expect(findProblems({ ...typed, age })).toEqual({ age: "请填 1 到 120 的整数。" });
});
