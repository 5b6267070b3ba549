import { screen } from "@testing-library/react";
import { expect, test } from "vitest";
import type { Commands } from "../../../host";
import { numbered } from "../../../source/numbering";
import { snapshot } from "../conversation/test-data";
import { press, startCode } from "../test-app";

test("each side of a diff counts only its own lines", () => {
  const lines = (["same", "removed", "added", "added", "same"] as const).map((kind) => ({
    kind,
    text: "",
  }));
  expect(numbered({ oldStart: 4, newStart: 9, lines }).map(({ numbers }) => numbers)).toEqual([
    [4, 9],
    [5, null],
    [null, 10],
    [null, 11],
    [6, 12],
  ]);
});

const hunk = { oldStart: 1, newStart: 1, lines: [{ kind: "added" as const, text: "a" }] };

test.each<[Commands["changes.diff"]["result"], string]>([
  [{ kind: "binary" }, "这不是文本文件"],
  [{ kind: "tooLarge" }, "文件太大"],
  [{ kind: "text", hunks: [], truncated: false }, "没有哪一行文字不同"],
  [{ kind: "text", hunks: [hunk], truncated: true }, "改动很多，只显示了前面的部分。"],
])("%j says what is not shown", async (diff, words) => {
  const counts = { added: 0, removed: 0 };
  const file = { ...counts, path: "a", kind: "modified", hasEarlier: false } as const;
  const changes = { ...counts, turnId: "t", files: 1, at: 1 };
  startCode(
    {},
    {
      "changes.turns": () => [{ turnId: "t", title: "改", at: 1, incomplete: true, files: [file] }],
      "changes.diff": () => diff,
    },
    { "conversations.watch": snapshot([], { ...snapshot().state, changes }) },
  );
  await press(/本轮改动了 1 个文件/);
  await screen.findByText(words);
  screen.getByText(/没能检查全部文件/);
  expect(screen.queryByRole("button", { name: "另存修改前的内容" })).toBeNull();
});
