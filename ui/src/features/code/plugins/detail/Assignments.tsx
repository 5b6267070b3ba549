import type { ReactNode } from "react";
import { Badge, Checkbox, ErrorNotice } from "../../../../design";
import type { Project } from "../../../../host";
import { AgentAvatar } from "../../agents/AgentAvatar";
import { obstacleTo, type PluginFrom } from "../standing";
import { useChange } from "./useChange";

type AssignmentsProps = { plugin: PluginFrom<"official" | "retained">; project: Project };

/** Which agents have it. It can always be taken from one, but given only while it is enabled. */
export function Assignments({ plugin, project }: AssignmentsProps): ReactNode {
  const assign = useChange("plugins.assign");
  const target = { pluginId: plugin.id, projectId: project.id };
  const canAssign = plugin.source === "official" && plugin.enabled;
  const agents = project.agents.filter(({ id }) => canAssign || plugin.agentIds.includes(id));
  return (
    <>
      {agents.map((agent) => {
        const assigned = plugin.agentIds.includes(agent.id);
        return (
          <Checkbox
            key={agent.id}
            checked={assigned}
            onCheckedChange={(assigned) => assign.run({ ...target, agentId: agent.id, assigned })}
          >
            <AgentAvatar projectId={project.id} agent={agent} size="sm" />
            <span className="truncate text-sm">{agent.name}</span>
            {assigned && obstacleTo(plugin) && <Badge tone="warning">不可用</Badge>}
          </Checkbox>
        );
      })}
      {assign.error && <ErrorNotice error={assign.error} />}
    </>
  );
}
