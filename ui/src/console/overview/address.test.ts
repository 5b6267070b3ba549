import { expect, test } from "vitest";
import { isLocalOnly } from "./address";

test.each([
  ["127.0.0.1", true],
  ["localhost", true],
  ["0.0.0.0", true],
  ["[::1]", true],
  ["192.168.1.20", false],
  ["127.school.test", false],
])("whether %s is out of the students' reach: %s", (host, expected) => {
  expect(isLocalOnly(new URL(`http://${host}/`))).toBe(expected);
});
