// What a curator types about a project, and what is wrong with it.

import type { Problems } from "../../design";
import type { LessonChange, LessonLevel, LessonRecord } from "../contract";

export type Words = {
  title: string;
  summary: string;
  level: LessonLevel;
  tags: string;
  readme: string;
};

export const LABELS: Record<keyof Words, string> = {
  title: "标题",
  summary: "简介",
  level: "难度",
  tags: "标签",
  readme: "项目说明",
};

const NAMES = Object.keys(LABELS) as (keyof Words)[];
const LONGEST = [
  ["title", 60],
  ["summary", 200],
  ["readme", 100_000],
] as const;
const TAGS = { most: 8, longest: 12 };

export function wordsOf({ title, summary, level, tags, readme }: LessonRecord): Words {
  return { title, summary, level, tags: tags.join("，"), readme: readme.markdown };
}

/** A space does not part them, since "AI 绘画" is one. */
export function tagsOf(typed: string): string[] {
  const tags = typed.split(/[,，、;；]/).map((tag) => tag.trim());
  return [...new Set(tags.filter(Boolean))];
}

export function changeOf(words: Words, revision: number): LessonChange {
  const { title, summary, tags } = words;
  return { ...words, title: title.trim(), summary: summary.trim(), tags: tagsOf(tags), revision };
}

/** Those of `words` that are not as in `other`. */
export function differing(words: Partial<Words>, other: Partial<Words>): Partial<Words> {
  const names = NAMES.filter((name) => name in words && words[name] !== other[name]);
  return Object.fromEntries(names.map((name) => [name, words[name]]));
}

/** What someone else has written in fields that were also edited here, and saving would replace. */
export function clashes(edits: Partial<Words>, seen: Words, latest: Words): Partial<Words> {
  const theirs = Object.entries(differing(differing(latest, seen), edits));
  return Object.fromEntries(theirs.filter(([name]) => name in edits));
}

/** The fields that a draft may leave empty, and that still are. */
export function lacking(words: Words): (keyof Words)[] {
  return (["summary", "readme"] as const).filter((name) => !words[name].trim());
}

export function problemsOf(words: Words, toPublish = false): Problems<Words> {
  const problems: Problems<Words> = {};
  if (toPublish) for (const name of lacking(words)) problems[name] = "填好这一项才能发布。";
  for (const [name, longest] of LONGEST) {
    const length = [...words[name].trim()].length;
    if (length > longest) problems[name] = `最多 ${longest} 个字，现在有 ${length} 个。`;
  }
  if (!words.title.trim()) problems.title = "请起一个标题。";
  const tags = tagsOf(words.tags);
  const long = tags.find((tag) => [...tag].length > TAGS.longest);
  if (tags.length > TAGS.most)
    problems.tags = `最多 ${TAGS.most} 个标签，现在有 ${tags.length} 个。`;
  else if (long) problems.tags = `“${long}”超过了 ${TAGS.longest} 个字。几个标签之间请用逗号隔开。`;
  return problems;
}
