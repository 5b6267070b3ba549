import {
  BookOpen,
  Building2,
  ChartColumn,
  ClipboardCheck,
  FileSpreadsheet,
  FolderArchive,
  House,
  Landmark,
  type LucideIcon,
  MessagesSquare,
  MonitorDown,
  Plug,
  Puzzle,
  School,
  ScrollText,
  Users,
} from "lucide-react";
import type { ComponentType } from "react";
import { ClassesPage } from "../classes/ClassesPage";
import { ClientsPage } from "../clients/ClientsPage";
import { LearningPage } from "../learning/LearningPage";
import { MuseumPage } from "../museum/MuseumPage";
import { OverviewPage } from "../overview/OverviewPage";
import { PeoplePage } from "../people/PeoplePage";
import { PluginsPage } from "../plugins/PluginsPage";
import { AuditPage } from "../records/AuditPage";
import { ProjectsPage } from "../records/ProjectsPage";
import { QuestionsPage } from "../records/QuestionsPage";
import { UsagePage } from "../records/UsagePage";
import { RosterPage } from "../roster/RosterPage";
import { ServicesPage } from "../settings/ServicesPage";
import { TenantsPage } from "../settings/TenantsPage";
import { WorksPage } from "../works/WorksPage";

type ConsolePage = {
  path: string;
  title: string;
  icon: LucideIcon;
  component: ComponentType;
  adminOnly?: true;
};

/** The sidebar's groups, in order. A module adds its pages here. */
export const pages: Record<string, ConsolePage[]> = {
  people: [
    { path: "/", title: "概览", icon: House, component: OverviewPage },
    { path: "/people", title: "成员", icon: Users, component: PeoplePage },
    {
      path: "/roster",
      title: "导入名单",
      icon: FileSpreadsheet,
      component: RosterPage,
      adminOnly: true,
    },
    { path: "/classes", title: "班级", icon: School, component: ClassesPage },
  ],
  lessons: [
    { path: "/usage", title: "用量", icon: ChartColumn, component: UsagePage },
    { path: "/questions", title: "问答记录", icon: MessagesSquare, component: QuestionsPage },
    { path: "/projects", title: "保存的项目", icon: FolderArchive, component: ProjectsPage },
    { path: "/works", title: "作品审核", icon: ClipboardCheck, component: WorksPage },
  ],
  shelves: [
    { path: "/museum", title: "提示词博物馆", icon: Landmark, component: MuseumPage },
    { path: "/learning", title: "学习项目", icon: BookOpen, component: LearningPage },
    { path: "/plugins", title: "插件", icon: Puzzle, component: PluginsPage, adminOnly: true },
  ],
  server: [
    {
      path: "/services",
      title: "模型与服务",
      icon: Plug,
      component: ServicesPage,
      adminOnly: true,
    },
    {
      path: "/clients",
      title: "客户端",
      icon: MonitorDown,
      component: ClientsPage,
      adminOnly: true,
    },
    { path: "/audit", title: "操作日志", icon: ScrollText, component: AuditPage, adminOnly: true },
    { path: "/tenants", title: "组织", icon: Building2, component: TenantsPage, adminOnly: true },
  ],
};
