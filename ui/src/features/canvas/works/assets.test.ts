import { expect, test } from "vitest";
import type { Asset } from "../../../host";
import { fileNameOf } from "./assets";

test.each([
  ["海报 1.png", "image/png", "海报 1.png"],
  ["海报 2.mp4", "video/mp4", "海报 2.mp4"],
  ["照片.PNG", "image/jpeg", "照片.jpg"],
  ["第 1.5 版", "image/webp", "第 1.5 版.webp"],
  ["五/六年级: 海报 1.png", "image/png", "五_六年级_ 海报 1.png"],
  ["../猫.png", "image/png", "_猫.png"],
  ["...", "image/gif", "作品.gif"],
])("%s, which is %s, is saved as %s", (name, mime, expected) => {
  expect(fileNameOf({ name, mime } as Asset)).toBe(expected);
});
