import { expect, test } from "vitest";
import { moduleAt } from "./modules";

test.each([
  ["/", null],
  ["/login", null],
  ["/code", "code"],
  ["/code/projects/1", "code"],
  ["/robot?agent=1", "robot"],
  ["/codex", null],
])("the route %s belongs to %s", (path, expected) => {
  expect(moduleAt(path)).toBe(expected);
});
