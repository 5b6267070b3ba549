import { expect, test } from "vitest";
import type { MemoryLink } from "../../../../host";
import { linkMentions, mentionsByAddress } from "./mentions";

const shop: MemoryLink = {
  relation: "references",
  isIncoming: false,
  isEditable: false,
  id: "module.shop",
  title: "商店",
  kind: "module",
};

test.each([
  ["见[[a.b]]和[[ c (1) ]]，再见[[a.b|它]]", "见[…](#card-0)和[…](#card-1)，再见[…](#card-0)"],
  ["`grid[[0]]`\n```\n[[a]]\n```", "`grid[[0]]`\n```\n[[a]]\n```"],
  ["[[]] [[a\nb]]", "[[]] [[a\nb]]"],
])("%j becomes %j", (body, linked) => {
  expect(linkMentions(body)).toBe(linked);
});

test("a mention finds its card by either id, or none", () => {
  expect([...mentionsByAddress("[[module.shop]] [[shop]] [[gone]]", [shop])]).toEqual([
    ["#card-0", { id: "module.shop", title: "商店" }],
    ["#card-1", { id: "module.shop", title: "商店" }],
    ["#card-2", { id: "gone", title: null }],
  ]);
});
