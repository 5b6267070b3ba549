import { useMutation, useQuery } from "@tanstack/react-query";
import { FolderOpen } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, Dialog, ErrorNotice, Field, IconButton, TextInput, toast } from "../../../design";
import { call, type ProjectSummary } from "../../../host";
import { useAppInfo } from "../../shell";

type NewProjectDialogProps = {
  open: boolean;
  onOpenChange: (open: boolean) => void;
  onCreated: (project: ProjectSummary) => void;
};

function blankForm(): { projectId: string; name: string; parent: string | null } {
  return { projectId: crypto.randomUUID(), name: "", parent: null };
}

export function NewProjectDialog({
  open,
  onOpenChange,
  onCreated,
}: NewProjectDialogProps): ReactNode {
  const [form, setForm] = useState(blankForm);
  const native = useAppInfo().data?.dialogs;
  const defaultFolder = useQuery({
    queryKey: ["projects.defaultFolder"],
    queryFn: () => call("projects.defaultFolder", null),
  }).data;
  const name = form.name.trim();
  const create = useMutation({
    mutationFn: () =>
      call("projects.create", { ...form, name, parent: form.parent?.trim() || null }),
    onSuccess(project) {
      onOpenChange(false);
      onCreated(project);
    },
  });

  async function pickParent(): Promise<void> {
    const parent = await call("app.pickFolder", null);
    if (parent !== null) setForm((now) => ({ ...now, parent }));
  }

  function reset(): void {
    if (create.isSuccess) setForm(blankForm());
    create.reset();
  }

  return (
    <Dialog
      open={open}
      onOpenChange={onOpenChange}
      onClosed={reset}
      title="新建项目"
      description="一个项目就是一个文件夹，作品和对话都保存在里面。"
      onSubmit={create.mutate}
      footer={
        <>
          <Button onClick={() => onOpenChange(false)}>取消</Button>
          <Button type="submit" variant="primary" disabled={!name} loading={create.isPending}>
            创建
          </Button>
        </>
      }
    >
      <div className="flex flex-col gap-4">
        <Field label="项目名称">
          <TextInput
            value={form.name}
            onValueChange={(name) => setForm({ ...form, name })}
            placeholder="例如：我的小游戏"
          />
        </Field>
        <Field label="位置" hint="会在这里新建一个与项目同名的文件夹。">
          <TextInput
            value={form.parent ?? defaultFolder ?? ""}
            onValueChange={(parent) => setForm({ ...form, parent })}
            placeholder={defaultFolder}
            trailing={
              native && (
                <IconButton
                  icon={FolderOpen}
                  label="选择文件夹"
                  size="sm"
                  onClick={() => pickParent().catch(toast.error)}
                />
              )
            }
          />
        </Field>
        {create.error && <ErrorNotice error={create.error} />}
      </div>
    </Dialog>
  );
}
