import type { ExhibitRecord } from "../contract";

/** A draft with no picture and no rights. */
export function draft(changes: Partial<ExhibitRecord> = {}): ExhibitRecord {
  return {
    id: "cat",
    title: "猫",
    prompt: "一只猫",
    medium: "image",
    scene: "",
    style: "",
    subject: "",
    author: "",
    source: "",
    licence: "",
    pictureRights: "",
    hasPicture: false,
    status: "draft",
    revision: 1,
    missing: ["作者", "来源", "许可证"],
    addedBy: "王老师",
    reviewedBy: "",
    updatedAt: 0,
    ...changes,
  };
}
