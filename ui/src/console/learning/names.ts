import type { LessonLevel } from "../contract";

export const STATUSES = {
  draft: { label: "草稿", tone: "brand" },
  published: { label: "已发布", tone: "success" },
  withdrawn: { label: "已撤下", tone: "plain" },
} as const;

export const LEVELS: Record<LessonLevel, string> = {
  beginner: "入门",
  intermediate: "进阶",
  advanced: "挑战",
};
