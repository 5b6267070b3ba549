import { type ReactNode, useState } from "react";
import { Button, ConfirmDialog, toast } from "../../../../design";
import { call, type Work } from "../../../../host";

export function DeleteWork({
  work,
  onDeleted,
}: {
  work: Work;
  onDeleted?: () => unknown;
}): ReactNode {
  const [open, setOpen] = useState(false);

  async function remove(): Promise<void> {
    await call("publish.delete", { workId: work.id });
    toast.success("作品已删除");
    await onDeleted?.();
  }

  return (
    <>
      <Button size="sm" variant="ghost" onClick={() => setOpen(true)}>
        删除作品
      </Button>
      <ConfirmDialog
        open={open}
        onOpenChange={setOpen}
        title={`删除“${work.title}”？`}
        description="它的资料、封面和所有版本都会删除，链接永远失效，不能恢复。项目文件夹里的文件不受影响。"
        confirmLabel="删除"
        danger
        onConfirm={remove}
      />
    </>
  );
}
