import {
  BookMarked,
  CloudUpload,
  Cpu,
  FileDiff,
  Folder,
  FolderOpen,
  FolderPlus,
  FolderTree,
  LayoutGrid,
  MessageSquarePlus,
  MonitorPlay,
  Puzzle,
  Rocket,
  Settings2,
  Shapes,
} from "lucide-react";
import { useLocation } from "wouter";
import type { ConversationSummary, Project } from "../../../host";
import type { Action } from "../action";
import { useNewConversation } from "../conversation/useNewConversation";
import { archiveAction, exportActions, unreadAction } from "../history/actions";
import { paths } from "../navigation/paths";
import { shortcutLabel, shortcuts } from "../navigation/shortcuts";
import type { ProjectSwitcherProps } from "../sidebar/ProjectSwitcher";
import type { Toggles } from "../usePanels";

/** `aliases` are other words that find it. */
export type Command = Action & { note?: string; aliases?: string };

export type Situation = ProjectSwitcherProps &
  Toggles & {
    project?: Project;
    conversation?: ConversationSummary;
  };

function conversationCommands(
  projectId: string,
  conversation: ConversationSummary,
  showChanges: () => void,
): Command[] {
  const at = { projectId, conversationId: conversation.id };
  return [
    { label: "查看文件改动", icon: FileDiff, run: showChanges, aliases: "差异 修改 diff" },
    ...exportActions(at, conversation).map((each) => ({ ...each, aliases: "保存 export" })),
    unreadAction(at, conversation),
    archiveAction(at, conversation),
  ].map((command) => ({ ...command, note: "当前对话" }));
}

/** Everything that can be done from where the user is, the likeliest first. */
export function useCommands(situation: Situation, showChanges: () => void): Command[] {
  const { project, projects, current, conversation, add, filesOpen, onToggleFiles } = situation;
  const [, navigate] = useLocation();
  const { start } = useNewConversation(project?.id ?? "");
  const go = (path: string) => () => navigate(path);

  function projectCommands({ id, agents, kind }: Project): Command[] {
    const isCurrent = (agentId: string) => Number(agentId === conversation?.agentId);
    return [
      ...agents
        .toSorted((a, b) => isCurrent(b.id) - isCurrent(a.id))
        .map((agent) => ({
          label: "新建对话",
          note: agent.name,
          icon: MessageSquarePlus,
          run: () => start(agent.id),
          aliases: "聊天 new chat",
        })),
      {
        label: filesOpen ? "收起文件面板" : "打开文件面板",
        note: shortcutLabel(shortcuts.files),
        icon: FolderTree,
        run: onToggleFiles,
        aliases: "files",
      },
      {
        label: situation.browserShown ? "收起预览" : "打开预览",
        note: shortcutLabel(shortcuts.browser),
        icon: MonitorPlay,
        run: situation.onToggleBrowser,
        aliases: "浏览器 网页 运行 试玩 控制台 browser preview",
      },
      ...(conversation ? conversationCommands(id, conversation, showChanges) : []),
      {
        label: "成果",
        icon: Shapes,
        run: go(paths.deliverables(id)),
        aliases: "作品 演示 图片 文档 deliverables",
      },
      {
        label: "项目记忆",
        icon: BookMarked,
        run: go(paths.memory(id)),
        aliases: "卡片 决定 笔记 关系图 扫描 memory",
      },
      {
        label: "项目设置",
        icon: Settings2,
        run: go(paths.settings(id)),
        aliases: "配置 智能体 技能 权限 类型 发布 settings",
      },
      ...(kind === "custom"
        ? []
        : [
            {
              label: "发布作品",
              icon: Rocket,
              run: go(paths.publishing(id)),
              aliases: "提交审核 交作业 分享 导出 publish",
            },
          ]),
    ];
  }

  return [
    ...(project ? projectCommands(project) : []),
    ...(add.school
      ? [
          {
            label: "保存到学校",
            icon: CloudUpload,
            run: add.school.open,
            aliases: "恢复 上传 save",
          },
        ]
      : []),
    { label: "插件", icon: Puzzle, run: go(paths.plugins), aliases: "市场 扩展 开发数据 plugins" },
    { label: "模型账号", icon: Cpu, run: go(paths.models), aliases: "API 密钥 key model" },
    ...projects
      .filter(({ id }) => id !== current?.id)
      .map(({ id, name, path }) => ({
        label: `切换项目：${name}`,
        note: path,
        icon: Folder,
        run: go(paths.project(id)),
      })),
    { label: "新建项目", icon: FolderPlus, run: add.create, aliases: "new project" },
    { label: "打开文件夹", icon: FolderOpen, run: add.openFolder, aliases: "项目 open folder" },
    { label: "返回首页", icon: LayoutGrid, run: go("~/"), aliases: "home" },
  ];
}
