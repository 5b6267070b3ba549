import type { Module } from "../../host";

export const moduleNames: Record<Module, { product: string; subject: string }> = {
  code: { product: "Makelore Code", subject: "AI 编程" },
  canvas: { product: "Makelore Canvas", subject: "AI 绘画" },
  robot: { product: "Makelore Robot", subject: "AI 机器" },
  learning: { product: "Makelore Learning", subject: "AI 学习" },
};

/** In the launcher's order. */
export const moduleIds: readonly Module[] = ["code", "canvas", "robot", "learning"];

export function modulePath(module: Module): string {
  return `/${module}`;
}

/** The module whose workspace a route belongs to. */
export function moduleAt(path: string): Module | null {
  const [, first] = path.split(/[/?]/);
  return moduleIds.find((module) => module === first) ?? null;
}
