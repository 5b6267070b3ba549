import { expect, test } from "vitest";
import { node } from "./test-data";
import { groupTurns } from "./turns";

// Each turn is written as "user | process | conclusion | errors".
test.each([
  ["user1 text1", ["user1 |  | text1 | "]],
  ["user1 thinking1 text1 tool1 text2 text3", ["user1 | thinking1 text1 tool1 | text2 text3 | "]],
  ["user1 text1 tool1", ["user1 | text1 tool1 |  | "]],
  ["user1 text1 compaction1 notice1", ["user1 | compaction1 notice1 | text1 | "]],
  ["user1 text1 retry1 text2", ["user1 | text1 retry1 | text2 | "]],
  ["user1 text1 error1", ["user1 |  | text1 | error1"]],
  ["user1 user2", ["user1 |  |  | ", "user2 |  |  | "]],
  ["tool1 text1 user1", [" | tool1 | text1 | ", "user1 |  |  | "]],
])("%s", (ids, expected) => {
  const turns = groupTurns(ids.split(" ").map((id) => node(id)));
  expect(
    turns.map(({ user, process, conclusion, errors }) =>
      [[user], process, conclusion, errors].map((part) => part.join(" ")).join(" | "),
    ),
  ).toEqual(expected);
});
