import { Bot, Link2, Pencil, Plus, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Badge, ItemRow, iconSlotStyle, MenuItem, MenuSeparator, NavRow } from "../../design";
import type { RobotAgent, RobotDevice, RobotOverview } from "../../host";
import { AccountArea, ModuleHome } from "../shell";
import { copyLink, DeleteDialog } from "./actions";
import { LONGEST } from "./agents";
import { isUnsaved, useDraft } from "./drafts";
import { useChangeSettings } from "./overview";
import { paths } from "./paths";

const noteStyle = "select-none px-2 py-1 text-ink-muted text-xs";

type AgentRowProps = { agent: RobotAgent; devices: RobotDevice[]; selected: boolean };

function AgentRow({ agent, devices, selected }: AgentRowProps): ReactNode {
  const [deleting, setDeleting] = useState(false);
  const change = useChangeSettings(agent.id);
  const unsaved = useDraft(agent.id, isUnsaved);
  return (
    <>
      <ItemRow
        href={paths.agent(agent.id)}
        selected={selected}
        title={agent.settings.name}
        renaming={{
          label: "智能体名称",
          maxLength: LONGEST.name,
          onRename: (name) => change({ name }),
          className: "h-8 shrink-0",
        }}
        menu={(rename) => (
          <>
            <MenuItem icon={Pencil} onClick={rename}>
              重命名
            </MenuItem>
            <MenuItem icon={Link2} onClick={() => copyLink(agent.id)}>
              复制链接
            </MenuItem>
            <MenuSeparator />
            <MenuItem danger icon={Trash2} onClick={() => setDeleting(true)}>
              删除
            </MenuItem>
          </>
        )}
      >
        <span className={iconSlotStyle}>
          <Bot />
        </span>
        <span className="flex-1 truncate">{agent.settings.name}</span>
        {unsaved && <Badge tone="warning">未保存</Badge>}
        {devices.length > 0 && <span className="text-ink-muted text-xs">{devices.length} 台</span>}
      </ItemRow>
      {deleting && (
        <DeleteDialog
          agent={agent}
          devices={devices}
          selected={selected}
          onClose={() => setDeleting(false)}
        />
      )}
    </>
  );
}

type SidebarProps = { overview: RobotOverview | undefined; selectedId: string | null };

export function Sidebar({ overview, selectedId }: SidebarProps): ReactNode {
  return (
    <nav
      aria-label="机器人智能体"
      className="flex w-56 shrink-0 flex-col border-r bg-surface xl:w-60"
    >
      <div className="flex flex-col gap-px p-2 pb-0">
        <ModuleHome module="robot" />
        <NavRow href={paths.start} selected={overview && selectedId === null} className="mt-2">
          <span className={iconSlotStyle}>
            <Plus />
          </span>
          新建智能体
        </NavRow>
        <h2 className={`mt-3 ${noteStyle}`}>智能体</h2>
      </div>
      <div className="relative flex min-h-0 flex-1 flex-col gap-px overflow-y-auto px-2 pb-2">
        {overview?.agents.map((agent) => (
          <AgentRow
            key={agent.id}
            agent={agent}
            devices={overview.devices.filter(({ agentId }) => agentId === agent.id)}
            selected={agent.id === selectedId}
          />
        ))}
        {overview?.agents.length === 0 && <p className={noteStyle}>还没有，选一个角色就能开始。</p>}
      </div>
      <div className="border-t p-2">
        <AccountArea />
      </div>
    </nav>
  );
}
