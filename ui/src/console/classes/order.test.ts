import { expect, test } from "vitest";
import { compareClasses } from "./order";

test.each([
  "七年级2班 七年级10班 八年级1班 九年级1班",
  "一班 二班 三班 十班 十一班 二十班 二十一班",
  "高一2班 高一12班 高二1班",
])("classes are listed as a school counts them: %s", (listed) => {
  const names = listed.split(" ");
  expect(names.toReversed().toSorted(compareClasses)).toEqual(names);
});
