import { expect, test } from "vitest";
import type { MemoryCard } from "../../../../host";
import { type Draft, draftOf, type Fields, isChanged, rebase, toSave } from "./draft";

const link = {
  relation: "depends_on",
  isIncoming: false,
  isEditable: true,
  id: "module.board",
  title: "棋盘",
  kind: "module",
};

const CARD: MemoryCard = {
  id: "module.score",
  kind: "module",
  title: "计分",
  status: "active",
  summary: "",
  updated: "",
  isStale: false,
  isCandidate: false,
  reason: null,
  file: ".pmem/modules/score.md",
  revision: "1",
  body: "加十分",
  tags: ["玩法"],
  aliases: ["一，二"],
  sourceFiles: ["计 分.js"],
  missingFiles: [],
  staleReason: null,
  source: null,
  confidence: null,
  recordedBy: null,
  conversationId: null,
  links: [link, { ...link, id: "feature.rank", isIncoming: true, isEditable: false }],
};

function typed(change: Partial<Fields>, card: MemoryCard | null = CARD): Draft {
  const draft = draftOf(card);
  return { ...draft, fields: { ...draft.fields, ...change } };
}

test("an untouched card is saved as it was", () => {
  expect(isChanged(typed({}))).toBe(false);
  expect(toSave(typed({}))).toEqual({
    target: { type: "existing", id: "module.score", revision: "1" },
    title: "计分",
    body: "加十分",
    status: "active",
    tags: ["玩法"],
    aliases: ["一，二"],
    sourceFiles: ["计 分.js"],
    links: [{ relation: "depends_on", id: "module.board" }],
  });
});

test("lists are read as people type them", () => {
  const draft = typed(
    { tags: "玩法、 界面,玩法；", files: " a b.js\n\nc，d.js\n", links: [link, link] },
    null,
  );
  expect(toSave(draft)).toMatchObject({
    target: { type: "new", seed: draft.seed, kind: "decision" },
    tags: ["玩法", "界面"],
    sourceFiles: ["a b.js", "c，d.js"],
    links: [{ relation: "depends_on", id: "module.board" }],
  });
});

test.each<[Partial<Fields>, Partial<MemoryCard>, Partial<Fields>, string[]]>([
  [{ body: "我的" }, { title: "得分" }, { title: "得分", body: "我的" }, []],
  [{ body: "我的" }, { body: "他的" }, { body: "我的" }, ["body"]],
  [{ body: "一样" }, { body: "一样" }, { body: "一样" }, []],
  [{ links: [] }, { links: [{ ...link, title: "改了名" }] }, { links: [] }, []],
])("my %j over their %j gives %j, clashing in %j", (mine, theirs, fields, clashes) => {
  const result = rebase(typed(mine), { ...CARD, ...theirs, revision: "2" });
  expect(result).toMatchObject({ draft: { fields, base: { revision: "2" } }, clashes });
});
