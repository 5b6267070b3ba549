import { Pencil, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "../../../design";
import type { Agent } from "../../../host";
import { useUnconfigured } from "../models/offers";
import { UnconfiguredBadge } from "../models/UnconfiguredBadge";
import { AgentAvatar } from "./AgentAvatar";

type AgentRowProps = { projectId: string; agent: Agent; onEdit: () => void; onRemove: () => void };

export function AgentRow({ projectId, agent, onEdit, onRemove }: AgentRowProps): ReactNode {
  const unconfigured = useUnconfigured(agent.model);
  return (
    <li className="flex items-center gap-3 p-3">
      <AgentAvatar projectId={projectId} agent={agent} size="md" />
      <div className="min-w-0 flex-1">
        <div className="truncate font-medium">{agent.name}</div>
        <div className="truncate text-ink-muted text-sm">{agent.role}</div>
      </div>
      <UnconfiguredBadge model={agent.model} />
      {!unconfigured && (
        <span className="max-w-48 truncate text-ink-muted text-sm">{agent.model?.modelId}</span>
      )}
      <div className="flex">
        <IconButton icon={Pencil} label={`编辑 ${agent.name}`} onClick={onEdit} />
        <IconButton icon={Trash2} label={`删除 ${agent.name}`} onClick={onRemove} />
      </div>
    </li>
  );
}
