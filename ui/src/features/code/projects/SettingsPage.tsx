import { useMutation } from "@tanstack/react-query";
import { clsx } from "clsx";
import { Rocket } from "lucide-react";
import { lazy, type ReactNode, Suspense, useEffect, useRef, useState } from "react";
import { useSearch } from "wouter";
import { Button, ErrorNotice, Loading, Section, toast } from "../../../design";
import { type Agent, call, type Project } from "../../../host";
import { useLeaveWarning } from "../../unsaved";
import { useAssign, useAssignments } from "../agents/assignments";
import { ModelsDrawer } from "../models/ModelsDrawer";
import { SkillsDrawer } from "../skills/SkillsDrawer";
import { AgentSettings } from "./AgentSettings";
import { AlwaysAllowed } from "./AlwaysAllowed";
import { ForgetProject } from "./ForgetProject";
import { KindSection } from "./KindSection";
import { PermissionPicker } from "./PermissionPicker";
import {
  type Changes,
  changes,
  noChanges,
  preview,
  type SettingsDraft,
  withAgent,
  withoutAgent,
  withServers,
} from "./settingsDraft";

const PublishSection = lazy(() => import("../publish/PublishSection"));

function goTo(section: HTMLElement | null): void {
  section?.focus();
  section?.scrollIntoView();
}

export function SettingsPage({ project }: { project: Project }): ReactNode {
  const [draft, setDraft] = useState(noChanges);
  const projectId = project.id;
  const foot = useRef<HTMLDivElement>(null);
  const publishable = project.kind !== "custom";
  const assign = useAssign(projectId);
  const saved = { ...project, assignments: useAssignments(projectId).data ?? {} };
  const { agents, permission, assignments } = preview(saved, draft);
  const unsaved = changes(saved, draft);
  const save = useMutation({
    mutationFn: async (sent: SettingsDraft) => {
      const changed = changes(saved, sent);
      if (changed) await persist(changed);
    },
    onSuccess(_, sent) {
      // Anything changed while saving is still to be saved.
      setDraft((now) => (now === sent ? noChanges : now));
      toast.success("项目配置已保存");
    },
  });
  useLeaveWarning("项目配置", unsaved !== null);

  const cameToPublish = new URLSearchParams(useSearch()).get("at") === "publishing";
  useEffect(() => {
    if (cameToPublish) goTo(foot.current);
  }, [cameToPublish]);

  async function persist({ save, remove, permission, assignments }: Changes): Promise<void> {
    if (save.length + remove.length > 0)
      await call("projects.saveAgents", { projectId, save, remove });
    await assign(assignments);
    if (permission) await call("projects.setPermission", { projectId, mode: permission });
  }

  function keep(agent: Agent, serverIds?: string[]): void {
    setDraft((now) =>
      withAgent(saved, serverIds ? withServers(now, agent.id, serverIds) : now, agent),
    );
  }

  function discard(): void {
    setDraft(noChanges);
    save.reset();
  }

  return (
    <>
      <div className="min-h-0 flex-1 overflow-y-auto">
        <div className="mx-auto flex max-w-3xl flex-col gap-7 px-6 pt-12 pb-6">
          <header className="flex items-center gap-2">
            <div className="min-w-0 flex-1">
              <h1 className="font-semibold text-xl">项目设置</h1>
              <p className="mt-1 truncate text-ink-muted">{project.name}</p>
            </div>
            <ModelsDrawer />
            <SkillsDrawer />
            {publishable && (
              <Button size="sm" icon={Rocket} onClick={() => goTo(foot.current)}>
                去发布
              </Button>
            )}
          </header>
          <AgentSettings
            projectId={project.id}
            agents={agents}
            conversations={project.conversations}
            assignments={assignments}
            onSave={keep}
            onRemove={(agentId) => setDraft((now) => withoutAgent(now, agentId))}
          />
          <Section
            title="权限模式"
            description="决定智能体做哪些事之前要先问你。只保存在这台电脑上，不随文件夹传给别人。"
          >
            <PermissionPicker
              value={permission}
              onValueChange={(permission) => setDraft({ ...draft, permission })}
            />
          </Section>
          <AlwaysAllowed project={project} />
          <Section
            title="项目文件夹"
            description={<span className="font-mono">{project.path}</span>}
            action={<ForgetProject project={project} size="sm" />}
          />
          <KindSection project={project} />
          {publishable && (
            <div
              ref={foot}
              tabIndex={-1}
              // Tall enough to reach the top of the page while its content is still loading.
              className={clsx(
                "scroll-mt-6 outline-none",
                cameToPublish && "min-h-[calc(100vh-7rem)]",
              )}
            >
              <Suspense fallback={<Loading />}>
                <PublishSection project={project} />
              </Suspense>
            </div>
          )}
        </div>
      </div>
      <footer className="shrink-0 border-t">
        <div className="mx-auto max-w-3xl px-6 py-3">
          {save.error && <ErrorNotice error={save.error} className="mb-3" />}
          <div className="flex items-center gap-2">
            <p role="status" className="flex-1 text-ink-muted text-sm">
              {unsaved && "有修改还没有保存"}
            </p>
            {unsaved && (
              <Button variant="ghost" onClick={discard}>
                撤销修改
              </Button>
            )}
            <Button
              variant="primary"
              disabled={!unsaved}
              loading={save.isPending}
              onClick={() => save.mutate(draft)}
            >
              保存项目配置
            </Button>
          </div>
        </div>
      </footer>
    </>
  );
}
