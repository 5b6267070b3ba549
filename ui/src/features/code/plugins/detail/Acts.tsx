// The four acts that an official plugin needs. Each control runs one command and no other.

import type { ReactNode } from "react";
import { Button, Notice, Switch } from "../../../../design";
import { call, type Project } from "../../../../host";
import { Removal } from "../Removal";
import { actNames, type Official } from "../standing";
import { Assignments } from "./Assignments";
import { DeliveryStep } from "./DeliveryStep";
import { Step } from "./Step";
import { useChange } from "./useChange";

type ActsProps = { plugin: Official; project: Project | undefined; onCreateProject: () => void };

function LibraryStep({ plugin }: { plugin: Official }): ReactNode {
  const { id: pluginId, name, inLibrary, latest, missing } = plugin;
  const acquire = useChange("plugins.setInLibrary");
  const control = inLibrary ? (
    <Removal
      label="移出插件库"
      title={`把“${name}”移出插件库？`}
      description={`它在你的所有项目和电脑上都不再生效。下载的文件、项目的启用和分配都会保留。${
        latest ? "重新获取就能恢复。" : "现在没有可用的版本，移出后不能再获取。"
      }`}
      onConfirm={() => call("plugins.setInLibrary", { pluginId, inLibrary: false })}
    />
  ) : (
    <Button
      size="sm"
      variant="primary"
      disabled={!latest}
      loading={acquire.pending}
      onClick={() => acquire.run({ pluginId, inLibrary: true })}
    >
      {actNames.library}
    </Button>
  );
  return (
    <Step
      act="library"
      missing={missing}
      done={inLibrary}
      note={inLibrary ? "已在你的插件库里。" : "放进你的插件库，它会跟着账号走。"}
      control={control}
      error={acquire.error}
    />
  );
}

function ProjectStep({ plugin, project, onCreateProject }: ActsProps): ReactNode {
  const { id: pluginId, enabled, inLibrary, missing } = plugin;
  const enable = useChange("plugins.enableInProject");
  const step = { act: "project", missing, done: enabled } as const;
  if (!project) {
    const create = (
      <Button size="sm" onClick={onCreateProject}>
        新建项目
      </Button>
    );
    return <Step {...step} note="先打开或新建一个项目。" control={create} />;
  }

  const blocked = !enabled && !inLibrary;
  const control = (
    <Switch
      checked={enabled}
      disabled={blocked}
      onCheckedChange={(enabled) => enable.run({ pluginId, projectId: project.id, enabled })}
    >
      <span className="sr-only">{actNames.project}</span>
    </Switch>
  );
  const note = blocked ? "获取之后才能启用。" : `只对“${project.name}”有效。`;
  return <Step {...step} note={note} control={control} error={enable.error} />;
}

function assignmentNote({ enabled, agentIds }: Official, project: Project | undefined): string {
  if (project?.agents.length === 0) return "这个项目还没有智能体，可以在项目设置里新建。";
  if (enabled) return "只有选中的智能体会用到它。";
  return agentIds.length > 0 ? "分配还保留着，重新启用就会恢复。" : "在项目中启用之后才能分配。";
}

function Verdict({ plugin: { missing, latest, installed } }: { plugin: Official }): ReactNode {
  if (missing === null) {
    return <Notice tone="success">已生效。正在运行的对话会在这一轮结束后用上它。</Notice>;
  }
  if (installed?.withdrawn || !(latest || installed)) {
    return (
      <Notice tone="warning">
        {installed && `管理员下架了本机的 ${installed.version} 版，它已不再生效。`}
        {latest ? `可以改用 ${latest.version} 版。` : "现在没有可以下载的版本，可以问问管理员。"}
      </Notice>
    );
  }
  return <Notice>四步都完成才会生效。下一步：{actNames[missing]}。</Notice>;
}

export function Acts(props: ActsProps): ReactNode {
  const { plugin, project } = props;
  return (
    <div className="flex flex-col gap-3">
      <Verdict plugin={plugin} />
      <ol aria-label="使用步骤" className="divide-y overflow-hidden rounded-xl border">
        <LibraryStep plugin={plugin} />
        <DeliveryStep plugin={plugin} />
        <ProjectStep {...props} />
        <Step
          act="assignment"
          missing={plugin.missing}
          done={plugin.agentIds.length > 0}
          note={assignmentNote(plugin, project)}
        >
          {project && <Assignments plugin={plugin} project={project} />}
        </Step>
      </ol>
    </div>
  );
}
