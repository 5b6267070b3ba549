import { expect, test } from "vitest";
import { linkedPath, robotAgentLink } from "./links";

test.each([
  [robotAgentLink("a-1"), "/robot?agent=a-1"],
  ["makelore://robot/?agent=a-1", "/robot?agent=a-1"],
  ["MAKELORE://Robot?from=chat&agent=a-1#top ", "/robot?agent=a-1"],
  ["makelore://robot?agent=../settings%3Fx", "/robot?agent=..%2Fsettings%3Fx"],
  ["makelore://robot", "/robot"],
  ["makelore://robots?agent=a-1", null],
  ["makelore://settings", null],
  ["", null],
])("%s opens %s", (link, path) => {
  expect(linkedPath(link)).toBe(path);
});
