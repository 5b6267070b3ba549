import { useMutation } from "@tanstack/react-query";
import { FileArchive } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, ChoiceCards, Dialog, ErrorNotice } from "../../../design";
import { call, type ProjectKind, type ProjectSummary } from "../../../host";
import { projectKinds } from "./kinds";
import { type NewFolder, ProjectFields, trimmed } from "./ProjectFields";

type NewProjectDialogProps = {
  open: boolean;
  onOpenChange: (open: boolean) => void;
  onCreated: (project: ProjectSummary) => void;
  /** Gets what has been typed so far. */
  onImport: (typed: NewFolder) => void;
};

function blankForm(): NewFolder & { projectId: string; kind: ProjectKind } {
  return { projectId: crypto.randomUUID(), kind: "game", name: "", parent: null };
}

export function NewProjectDialog({
  open,
  onOpenChange,
  onCreated,
  onImport,
}: NewProjectDialogProps): ReactNode {
  const [form, setForm] = useState(blankForm);
  const folder = trimmed(form);
  const create = useMutation({
    mutationFn: () =>
      call("projects.create", { projectId: form.projectId, kind: form.kind, ...folder }),
    onSuccess(project) {
      onOpenChange(false);
      onCreated(project);
    },
  });

  function reset(): void {
    if (create.isSuccess) setForm(blankForm());
    create.reset();
  }

  return (
    <Dialog
      open={open}
      onOpenChange={onOpenChange}
      onClosed={reset}
      size="md"
      title="新建项目"
      description="一个项目就是一个文件夹，作品和对话都保存在里面。"
      onSubmit={create.mutate}
      footer={
        <>
          <Button
            variant="ghost"
            icon={FileArchive}
            className="mr-auto -ml-3"
            disabled={create.isPending}
            onClick={() => onImport(folder)}
          >
            从 ZIP 导入
          </Button>
          <Button onClick={() => onOpenChange(false)}>取消</Button>
          <Button
            type="submit"
            variant="primary"
            disabled={!folder.name}
            loading={create.isPending}
          >
            创建
          </Button>
        </>
      }
    >
      <div className="flex flex-col gap-4">
        <ProjectFields {...form} onChange={(change) => setForm((now) => ({ ...now, ...change }))} />
        <div className="flex flex-col gap-1.5">
          <p className="font-medium text-sm">类型</p>
          <ChoiceCards
            label="类型"
            options={projectKinds}
            value={form.kind}
            onValueChange={(kind) => setForm((now) => ({ ...now, kind }))}
            className="grid-cols-3"
          />
        </div>
        {create.error && <ErrorNotice error={create.error} />}
      </div>
    </Dialog>
  );
}
