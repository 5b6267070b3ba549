import type { WorkKind } from "../host/bindings";

export const workKindNames: Record<WorkKind, string> = { game: "小游戏", app: "小程序" };
