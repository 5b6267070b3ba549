import { expect, test } from "vitest";
import { task } from "../test-data";
import { describeCharge, describeStatus } from "./progress";

test.each([
  ["generating", 2, "正在生成第 3 张，共 4 张", "最多扣 80 设计点，只为收到的作品扣点。"],
  ["done", 4, "已完成", "扣了 80 设计点。"],
  ["partial", 1, "只完成了 1 张", "扣了 20 设计点，没收到的没有扣。"],
  ["cancelled", 1, "已取消，完成了 1 张", "扣了 20 设计点，没收到的没有扣。"],
  ["unknown", 0, "结果不明", "没有扣点。"],
] as const)("%s with %i of four", (status, arrived, ...words) => {
  const now = { ...task, status, assetIds: Array(arrived).fill("a"), points: arrived * 20 };
  expect([describeStatus(now), describeCharge(now)]).toEqual(words);
});
