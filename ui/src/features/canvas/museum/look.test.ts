import { expect, test } from "vitest";
import { lookOf } from "./look";

const endings = [..."猫狗山水花鸟风雨春夏秋冬日月星云江河湖海松竹梅兰琴棋书画东西南北"];

function layoutsOf(start: string): string[] {
  return [...new Set(endings.map((ending) => lookOf(start + ending).layout))].sort();
}

test("short Chinese titles are spread over every layout, and many colours", () => {
  expect(layoutsOf("窗前的")).toEqual(["band", "initial", "label", "quotation", "slip", "squares"]);
  expect(new Set(endings.map((ending) => lookOf(ending).palette)).size).toBeGreaterThan(6);
});

test("a title is never set in a layout that cannot hold it", () => {
  expect(layoutsOf("长得怎么也写不进格子的标题")).toEqual([
    "band",
    "initial",
    "label",
    "quotation",
  ]);
  expect(layoutsOf("3D ")).toEqual(["band", "label", "quotation"]);
});
