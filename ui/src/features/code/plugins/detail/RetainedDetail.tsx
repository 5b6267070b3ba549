import type { ReactNode } from "react";
import { Notice, Section } from "../../../../design";
import { call, type Project } from "../../../../host";
import { Removal } from "../Removal";
import type { PluginFrom } from "../standing";
import { Assignments } from "./Assignments";

type RetainedProps = { plugin: PluginFrom<"retained">; project: Project | undefined };

/** A plugin that only the project names. */
export function RetainedDetail({ plugin, project }: RetainedProps): ReactNode {
  const { id: pluginId, name, enabled, agentIds } = plugin;
  return (
    <>
      <Notice tone="warning">
        项目里记着这个插件，但现在在服务器上找不到它：可能已经下架，也可能来自另一所学校。它不会生效。留着也没有妨碍，等它能用了，这些设置都还在。
      </Notice>
      {project && (
        <Section
          title={enabled ? "已在项目中启用" : "已在项目中停用"}
          description={project.name}
          action={
            enabled && (
              <Removal
                label="在项目中停用"
                title={`在项目中停用“${name}”？`}
                description="在服务器重新提供它之前，不能再启用。智能体的分配会保留。"
                onConfirm={() =>
                  call("plugins.enableInProject", {
                    pluginId,
                    projectId: project.id,
                    enabled: false,
                  })
                }
              />
            )
          }
        />
      )}
      {project && agentIds.length > 0 && (
        <Section title="分配给了这些智能体" description="取消之后，要等它能用了才能再分配。">
          <Assignments plugin={plugin} project={project} />
        </Section>
      )}
    </>
  );
}
