import { type ReactNode, useState } from "react";
import { Button, type ButtonProps, ConfirmDialog } from "../../../design";
import { call } from "../../../host";

type ForgetProjectProps = { project: { id: string; name: string }; size?: ButtonProps["size"] };

/** The workspace moves on by itself once the project has left the list. */
export function ForgetProject({ project, size }: ForgetProjectProps): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button size={size} onClick={() => setOpen(true)}>
        从列表移除
      </Button>
      <ConfirmDialog
        open={open}
        onOpenChange={setOpen}
        title={`从列表移除“${project.name}”？`}
        description="文件和对话都留在项目文件夹里，以后可以用“打开文件夹”找回。权限模式和没发出的草稿不会保留。"
        confirmLabel="移除"
        onConfirm={() => call("projects.forget", { projectId: project.id })}
      />
    </>
  );
}
