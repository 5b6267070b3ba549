// What an exhibit's fields are called, and which of them it needs.

import type { Problems } from "../../design";
import type { ExhibitFields } from "../client";
import type { ExhibitRecord } from "../contract";

export type Words = Omit<ExhibitFields, "medium">;

export const FIELDS: Record<keyof Words, { label: string; longest: number; example?: string }> = {
  title: { label: "标题", longest: 60, example: "例如：鲸背上的图书馆" },
  prompt: {
    label: "提示词",
    longest: 2000,
    example: "用来做什么，画什么，怎么构图，什么颜色和光线，不要出现什么",
  },
  scene: { label: "场景", longest: 20 },
  style: { label: "风格", longest: 20 },
  subject: { label: "主体", longest: 20 },
  author: { label: "作者", longest: 100, example: "谁写的" },
  source: { label: "来源", longest: 300, example: "出自哪门课、哪本书，或一个网址" },
  licence: { label: "许可证", longest: 100 },
  pictureRights: { label: "素材授权", longest: 300, example: "谁同意了使用这张图片" },
};

const NAMES = Object.keys(FIELDS) as (keyof Words)[];

export const RIGHTS = ["author", "source", "licence", "pictureRights"] as const;
export type Right = (typeof RIGHTS)[number];

export function wordsOf(from: Partial<Words> | null): Words {
  return Object.fromEntries(NAMES.map((name) => [name, from?.[name]?.trim() ?? ""])) as Words;
}

/** The rights that must be filled in before it can show. */
export function lacking(words: Words, hasPicture: boolean): Right[] {
  return RIGHTS.filter((name) => !words[name].trim() && (hasPicture || name !== "pictureRights"));
}

export function tooLong(words: Partial<Words>): Problems<Words> {
  const problems: Problems<Words> = {};
  for (const name of NAMES) {
    const { longest } = FIELDS[name];
    const length = [...(words[name]?.trim() ?? "")].length;
    if (length > longest) problems[name] = `最多 ${longest} 个字，现在有 ${length} 个。`;
  }
  return problems;
}

export function draftProblems(words: Words): Problems<Words> {
  const problems = tooLong(words);
  if (!words.title.trim()) problems.title = "请起一个标题。";
  if (!words.prompt.trim()) problems.prompt = "请写下提示词。";
  return problems;
}

export function differs(fields: ExhibitFields, record: ExhibitRecord): boolean {
  return fields.medium !== record.medium || NAMES.some((name) => fields[name] !== record[name]);
}

/** `record` with the rights that it lacks taken from `rights`. What it has stays. */
export function filled(record: ExhibitRecord, rights: Record<Right, string>): ExhibitFields {
  const words = wordsOf(record);
  for (const name of lacking(words, record.hasPicture)) words[name] = rights[name].trim();
  return { ...words, medium: record.medium };
}
