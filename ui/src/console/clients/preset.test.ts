import { expect, test } from "vitest";
import { isFullPath, parseAddress, presetText, tidyFolder } from "./preset";

test.each([
  [" 192.168.1.10：8600 ", "http://192.168.1.10:8600/"],
  ["https://school.test/ai/console/#/clients", "https://school.test/ai"],
  ["", undefined],
  ["我们 学校", undefined],
  ["ftp://school.test", undefined],
  ["http://admin:secret@school.test", undefined],
])("the address %j is %j", (typed, address) => expect(parseAddress(typed)?.href).toBe(address));

test.each([
  ['"D:\\我的 作品"', true],
  ["\\\\nas\\作品\\%USERNAME%", true],
  ["%USERPROFILE%\\作品", true],
  ["~/作品", true],
  ["/srv/作品", true],
  ["作品", false],
  ["D:作品", false],
  ["D：\\作品", false],
  ["~小明", false],
])("%s is a full path: %s", (typed, is) => expect(isFullPath(tidyFolder(typed))).toBe(is));

test.each([
  ["D:\\new", "projects = 'D:\\new'"],
  ["D:\\Li's", 'projects = "D:\\\\Li\'s"'],
])("the folder %s is written as %s", (projects, line) =>
  expect(presetText({ server: "", serverKey: "", projects }).split("\r\n")).toContain(line),
);
