// What the form's fields are called, and when each counts. The server's `canvas/fields.rs` decides.

import type { DesignField, DesignFieldState, DesignForm, DesignValue, Medium } from "../../host";

export const LONGEST_TEXT = 300;
export const LONGEST_ITEM = 40;
export const MOST_ITEMS = 8;

const titles: Record<DesignField, string> = {
  medium: "媒介",
  purpose: "用途",
  subject: "主体",
  style: "风格",
  composition: "构图",
  palette: "配色",
  light: "光线",
  lettering: "画面文字",
  avoid: "避免出现",
  motion: "动作",
  camera: "镜头",
  aspect: "画幅",
  count: "数量",
  duration: "时长",
  reference: "参考图",
};

const only: Partial<Record<DesignField, Medium>> = {
  motion: "video",
  camera: "video",
  duration: "video",
  count: "image",
};

export const mediumNames: Record<Medium, string> = { image: "图片", video: "视频" };

export function titleOf(field: DesignField, medium?: Medium): string {
  return field === "reference" && medium === "video" ? "首帧" : titles[field];
}

export function listTitles(fields: DesignField[]): string {
  return fields.map((field) => `“${titleOf(field)}”`).join("、");
}

const blank: DesignFieldState = {
  value: null,
  source: "default",
  decision: "open",
  suggestion: null,
  changedIn: 0,
  suggestedIn: 0,
};

export function stateOf(
  { fields }: Pick<DesignForm, "fields">,
  field: DesignField,
): DesignFieldState {
  return fields[field] ?? blank;
}

export function mediumOf(form: DesignForm): Medium {
  return stateOf(form, "medium").value === "video" ? "video" : "image";
}

/** The fields that have an effect on this medium. */
export function fieldsOf(medium: Medium): DesignField[] {
  return (Object.keys(titles) as DesignField[]).filter(
    (field) => (only[field] ?? medium) === medium,
  );
}

export function isList(field: DesignField): boolean {
  return field === "palette" || field === "lettering" || field === "avoid";
}

export function itemsOf(value: DesignValue | null): string[] {
  return Array.isArray(value) ? value : [];
}

/** Lettering is copied to the letter, so its punctuation separates nothing. */
export function splitItems(field: DesignField, text: string): string[] {
  return text
    .split(field === "lettering" ? "\n" : /[\n,，、;；]/)
    .map((item) => item.trim())
    .filter(Boolean);
}

export function inWords(field: DesignField, value: DesignValue | null): string {
  if (value === null) return "清空这一项";
  if (Array.isArray(value)) return value.join("、");
  if (field === "medium") return mediumNames[value === "video" ? "video" : "image"];
  if (field === "reference") return "换一张图片";
  if (field === "count") return `${value} 张`;
  return field === "duration" ? `${value} 秒` : String(value);
}

/** Width over height, of an aspect such as `16:9`. */
export function ratioOf(aspect: string): number {
  const [width = 1, height = 1] = aspect.split(":").map(Number);
  return width / height;
}
