import { expect, test } from "vitest";
import { confidenceName, kindOf, relationName, statuses, whenUpdated } from "./names";

test("a project's own words show as written, and stay on offer", () => {
  expect([kindOf("关卡").label, kindOf("constructor").label]).toEqual(["关卡", "constructor"]);
  expect(statuses.options("待评审").at(-1)).toEqual({ value: "待评审", label: "待评审" });
  expect(statuses.options("active").filter(({ value }) => value === "active")).toHaveLength(1);
});

test.each([
  ["part_of", false, "属于"],
  ["part_of", true, "包含"],
  ["next_step_of", true, "下一步"],
  ["解锁", true, "解锁（反向）"],
])("%s, incoming %s, reads %s", (relation, isIncoming, name) => {
  expect(relationName(relation, isIncoming)).toBe(name);
});

test.each([
  ["high", "很有把握"],
  ["0.6", "比较有把握"],
  ["0", "不太确定"],
])("confidence %s reads %s", (given, name) => {
  expect(confidenceName(given)).toBe(name);
});

test.each([
  ["2026-01-02", "1月2日"],
  ["2025-11-30", "2025年11月30日"],
  ["2026-03-04T09:05:00", "今天 09:05"],
  ["上学期", "上学期"],
  ["", ""],
])("updated %j reads %j", (given, shown) => {
  expect(whenUpdated(given, new Date(2026, 2, 4, 12))).toBe(shown);
});
