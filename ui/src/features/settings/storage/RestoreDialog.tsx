import { useMutation } from "@tanstack/react-query";
import { FileArchive } from "lucide-react";
import { type ReactNode, useState } from "react";
import {
  Button,
  DialogBody,
  DialogFrame,
  EmptyState,
  ErrorNotice,
  Field,
  Finished,
  Running,
  TextInput,
} from "../../../design";
import { call, useJob } from "../../../host";
import { useAppInfo } from "../../shell";
import { RestartButton } from "../RestartButton";
import { RestoreForm } from "./RestoreForm";

export function RestoreDialog({ onClosed }: { onClosed: (restored: boolean) => void }): ReactNode {
  const inWindow = useAppInfo().data?.dialogs;
  const [open, setOpen] = useState(true);
  const [typedPath, setTypedPath] = useState("");
  const [unlock, setUnlock] = useState({ passphrase: "", forgotten: false });
  const { state, start, reset } = useJob("backup.restore");
  const choosing = useMutation({
    async mutationFn() {
      const path = inWindow ? await call("app.pickBackup", null) : typedPath.trim();
      return path === null ? null : { path, backup: await call("backup.inspect", { path }) };
    },
  });

  function choice(): ReactNode {
    return (
      <DialogBody
        onSubmit={() => choosing.mutate()}
        footer={
          <>
            <Button onClick={() => setOpen(false)}>取消</Button>
            <Button
              type="submit"
              variant="primary"
              autoFocus={inWindow}
              disabled={!inWindow && !typedPath.trim()}
              loading={choosing.isPending}
            >
              {inWindow ? "选择备份文件" : "下一步"}
            </Button>
          </>
        }
      >
        {inWindow ? (
          <EmptyState
            icon={FileArchive}
            title="找到你的备份文件"
            description="选好后会先显示它的内容，由你确认了才恢复。"
            className="rounded-xl bg-surface"
          />
        ) : (
          <Field label="备份文件" hint="填写完整路径，可以从文件管理器里复制。">
            <TextInput autoFocus value={typedPath} onValueChange={setTypedPath} />
          </Field>
        )}
        {choosing.error && <ErrorNotice error={choosing.error} className="mt-4" />}
      </DialogBody>
    );
  }

  function step(): ReactNode {
    if (!choosing.data) return choice();
    if (state.phase === "running") return <Running {...state} label="正在恢复" onCancel={reset} />;
    if (state.phase === "done") {
      return (
        <Finished
          notes={state.notes}
          footer={
            <>
              <Button autoFocus onClick={() => setOpen(false)}>
                {inWindow ? "稍后重启" : "完成"}
              </Button>
              <RestartButton variant="primary" />
            </>
          }
        >
          数据已经准备好，重启 Makelore 后生效。
        </Finished>
      );
    }
    const { path, backup } = choosing.data;
    return (
      <RestoreForm
        backup={backup}
        unlock={unlock}
        error={state.error}
        onEdit={(next) => {
          setUnlock(next);
          reset();
        }}
        onBack={() => {
          choosing.reset();
          reset();
        }}
        onRestore={(passphrase) => start({ path, passphrase })}
      />
    );
  }

  return (
    <DialogFrame
      holdsForm
      size="md"
      title="从备份恢复"
      open={open}
      onOpenChange={state.phase === "running" ? undefined : setOpen}
      onClosed={() => onClosed(state.phase === "done")}
    >
      {step()}
    </DialogFrame>
  );
}
