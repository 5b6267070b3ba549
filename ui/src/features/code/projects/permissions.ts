import { Eye, FilePen, Hand, type LucideIcon, ShieldAlert } from "lucide-react";
import type { PermissionMode } from "../../../host";

type Permission = { label: string; description: string; icon: LucideIcon };

export const permissions: Record<PermissionMode, Permission> = {
  plan: { label: "仅规划", description: "只阅读和出方案，不改文件，不运行命令", icon: Eye },
  ask: { label: "逐次确认", description: "每次改文件或运行命令前都先问你", icon: Hand },
  edit: {
    label: "自动接受编辑",
    description: "直接改项目里的文件，运行命令前先问你",
    icon: FilePen,
  },
  full: {
    label: "完全访问",
    description: "不再询问，能改动这台电脑上的任何文件",
    icon: ShieldAlert,
  },
};

/** From the most careful to the least. */
export const permissionModes = Object.keys(permissions) as PermissionMode[];
