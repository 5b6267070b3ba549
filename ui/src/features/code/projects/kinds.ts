import { AppWindow, FolderCode, Gamepad2 } from "lucide-react";
import type { Choice } from "../../../design";
import type { ProjectKind } from "../../../host";

export const projectKinds: Choice<ProjectKind>[] = [
  {
    value: "game",
    label: "小游戏",
    description: "自带一个能玩的游戏，可以发布。",
    icon: Gamepad2,
  },
  {
    value: "app",
    label: "小程序",
    description: "自带一个能用的工具，可以发布。",
    icon: AppWindow,
  },
  {
    value: "custom",
    label: "自定义项目",
    description: "从空文件夹开始，不能发布。",
    icon: FolderCode,
  },
];
