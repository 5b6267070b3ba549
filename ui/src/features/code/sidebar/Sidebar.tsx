import {
  BookMarked,
  CloudUpload,
  Cpu,
  FolderTree,
  MonitorPlay,
  Puzzle,
  Search,
  Settings2,
  Shapes,
} from "lucide-react";
import type { ReactNode } from "react";
import { iconSlotStyle, NavRow } from "../../../design";
import type { Project } from "../../../host";
import { AccountArea, ModuleHome } from "../../shell";
import { paths } from "../navigation/paths";
import { shortcuts } from "../navigation/shortcuts";
import type { Toggles } from "../usePanels";
import { ActionRow } from "./ActionRow";
import { AgentGroup } from "./AgentGroup";
import { ArchivedGroup } from "./ArchivedGroup";
import { ConversationList } from "./ConversationList";
import { ProjectSwitcher, type ProjectSwitcherProps } from "./ProjectSwitcher";

const headingStyle = "select-none px-2 text-ink-muted text-xs";

function Agents({ project }: { project: Project }): ReactNode {
  const { id: projectId, agents } = project;
  const conversations = project.conversations.filter(({ archived }) => !archived);
  // Left by a removed agent, or started from the command line.
  const orphans = conversations.filter(({ agentId }) => !agents.some(({ id }) => id === agentId));
  return (
    <>
      {agents.length > 0 && <h2 className={`-mb-1 ${headingStyle}`}>智能体</h2>}
      {agents.map((agent) => (
        <AgentGroup
          key={agent.id}
          projectId={projectId}
          agent={agent}
          conversations={conversations.filter(({ agentId }) => agentId === agent.id)}
        />
      ))}
      {agents.length === 0 && orphans.length > 0 && (
        <p className={headingStyle}>还没有智能体，可以在项目设置里新建。</p>
      )}
      {orphans.length > 0 && (
        <section className="flex flex-col gap-px">
          <h2 className={`py-1 ${headingStyle}`}>其他对话</h2>
          <ConversationList projectId={projectId} conversations={orphans} />
        </section>
      )}
      <ArchivedGroup
        projectId={projectId}
        conversations={project.conversations.filter(({ archived }) => archived)}
      />
    </>
  );
}

type SidebarProps = ProjectSwitcherProps &
  Toggles & {
    project?: Project;
    onSearch: () => void;
  };

export function Sidebar({
  project,
  filesOpen,
  onToggleFiles,
  browserShown,
  onToggleBrowser,
  onSearch,
  ...switcher
}: SidebarProps): ReactNode {
  const { school } = switcher.add;
  return (
    <nav aria-label="项目和对话" className="flex w-64 shrink-0 flex-col border-r bg-surface">
      <div className="flex flex-col p-2 pb-0">
        <ModuleHome module="code" />
        <div className="h-2" />
        <ProjectSwitcher {...switcher} />
        <ActionRow icon={Search} label="搜索" shortcut={shortcuts.palette} onClick={onSearch} />
        {project && (
          <>
            <ActionRow
              icon={FolderTree}
              label="文件"
              shortcut={shortcuts.files}
              pressed={filesOpen}
              onClick={onToggleFiles}
            />
            <ActionRow
              icon={MonitorPlay}
              label="预览"
              shortcut={shortcuts.browser}
              pressed={browserShown}
              onClick={onToggleBrowser}
            />
            <NavRow href={paths.deliverables(project.id)}>
              <span className={iconSlotStyle}>
                <Shapes />
              </span>
              成果
            </NavRow>
            <NavRow href={paths.memory(project.id)}>
              <span className={iconSlotStyle}>
                <BookMarked />
              </span>
              项目记忆
            </NavRow>
            <NavRow href={paths.settings(project.id)}>
              <span className={iconSlotStyle}>
                <Settings2 />
              </span>
              项目设置
            </NavRow>
          </>
        )}
        {school && <ActionRow icon={CloudUpload} label="保存到学校" onClick={school.open} />}
      </div>
      <div className="relative mt-3 flex min-h-0 flex-1 flex-col gap-2 overflow-y-auto px-2 pb-2">
        {project && <Agents project={project} />}
      </div>
      <div className="border-t p-2">
        <NavRow href={paths.plugins}>
          <span className={iconSlotStyle}>
            <Puzzle />
          </span>
          插件
        </NavRow>
        <NavRow href={paths.models}>
          <span className={iconSlotStyle}>
            <Cpu />
          </span>
          模型账号
        </NavRow>
        <AccountArea />
      </div>
    </nav>
  );
}
