import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Button, Dialog, ErrorNotice, Field, TextInput } from "../../../design";
import { call, type WorkspaceSummary } from "../../../host";
import { useListChanges } from "../workspaces";

type DeleteDialogProps = { summary: WorkspaceSummary; onClose: () => void };

export function DeleteDialog({ summary, onClose }: DeleteDialogProps): ReactNode {
  const [typed, setTyped] = useState("");
  const { drop } = useListChanges();
  const name = typed.trim();
  const remove = useMutation({
    mutationFn: () => call("canvas.delete", { workspaceId: summary.id, name }),
    onSettled(_, error) {
      // It is gone already if the answer to an earlier attempt was lost.
      if (!error || error.code === "notFound") drop(summary);
    },
  });
  const matches = name === summary.name;

  return (
    <Dialog
      open
      title="删除这个设计项目？"
      onOpenChange={() => !remove.isPending && onClose()}
      onSubmit={() => matches && !remove.isPending && remove.mutate()}
      footer={
        <>
          <Button disabled={remove.isPending} onClick={onClose}>
            取消
          </Button>
          <Button type="submit" variant="danger" disabled={!matches} loading={remove.isPending}>
            删除
          </Button>
        </>
      }
    >
      <p className="text-ink-soft">
        它的对话、表单、任务、参考图和生成的作品都会从你的账号里隐藏，再也打不开，正在进行的生成会取消。已经保存到电脑上的副本不受影响。
      </p>
      <p className="wrap-anywhere my-4 whitespace-pre-wrap rounded-lg bg-surface px-3 py-2 font-medium">
        {summary.name}
      </p>
      <Field label="输入上面的完整名称来确认">
        <TextInput autoFocus value={typed} onValueChange={setTyped} />
      </Field>
      {remove.error && <ErrorNotice error={remove.error} className="mt-4" />}
    </Dialog>
  );
}
