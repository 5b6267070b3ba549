import { useQueryClient } from "@tanstack/react-query";
import { CloudUpload } from "lucide-react";
import { type ReactNode, useState } from "react";
import {
  Button,
  DialogBody,
  DialogFrame,
  ErrorNotice,
  Notice,
  RowText,
  Running,
  toast,
} from "../../design";
import { type ProjectSummary, type SavedProject, useJob } from "../../host";
import { useSignedIn } from "../account";
import { LockerView } from "./LockerView";
import { lockerQuery } from "./useLocker";
import { useSaving } from "./useSaving";

export type School = {
  /** Shows what is saved, and offers to save the current project. */
  open: () => void;
  restore: (saved: SavedProject) => void;
  dialog: ReactNode;
};

/** Null on 本机, where there is no school to save to. */
export function useSchool(
  current: ProjectSummary | undefined,
  onRestored: (projectId: string) => void,
): School | null {
  const queries = useQueryClient();
  const [open, setOpen] = useState(false);
  const [notes, setNotes] = useState<string[] | null>(null);
  const [restoringName, setRestoringName] = useState("");
  const saving = useSaving(setNotes);
  const restoring = useJob("school.restore");
  if (!useSignedIn()?.server.address) return null;

  function reset(): void {
    saving.reset();
    restoring.reset();
    setNotes(null);
  }

  async function openRestored({ id, name }: SavedProject, remarks: string[]): Promise<void> {
    setOpen(false);
    toast.success([`已恢复“${name}”`, ...remarks].join("\n"));
    const { projects } = await queries.fetchQuery(lockerQuery);
    const projectId = projects.find(({ saved }) => saved.id === id)?.projectId;
    if (projectId) onRestored(projectId);
  }

  function restore(saved: SavedProject): void {
    reset();
    setOpen(true);
    setRestoringName(saved.name);
    restoring.start(
      { savedId: saved.id },
      (remarks) => void openRestored(saved, remarks).catch(toast.error),
    );
  }

  function save({ id, name }: ProjectSummary): void {
    reset();
    saving.start([{ projectId: id, name }]);
  }

  function body(): ReactNode {
    const { state } = restoring;
    if (saving.step) return saving.step;
    if (state.phase === "running")
      return <Running {...state} label={`正在恢复“${restoringName}”`} onCancel={reset} />;
    const error = saving.error ?? (state.phase === "idle" ? state.error : null);
    return (
      <DialogBody>
        <div className="flex flex-col gap-5">
          {current && !current.missing && (
            <div className="flex items-center gap-4 rounded-xl bg-surface p-4">
              <RowText
                label={<span className="font-medium">{current.name}</span>}
                description="文件和对话一起保存，能重新安装的依赖除外。"
              />
              <Button autoFocus variant="primary" icon={CloudUpload} onClick={() => save(current)}>
                保存当前项目
              </Button>
            </div>
          )}
          {error && <ErrorNotice error={error} className="-mt-2" />}
          {notes && (
            <Notice tone="success" className="-mt-2 whitespace-pre-line">
              {["已保存到学校。", ...notes].join("\n")}
            </Notice>
          )}
          <LockerView onRestore={restore} />
        </div>
      </DialogBody>
    );
  }

  function close(): void {
    reset();
    setOpen(false);
  }

  return {
    open() {
      reset();
      setOpen(true);
    },
    restore,
    dialog: (
      <DialogFrame
        open={open}
        onOpenChange={close}
        holdsForm
        size="md"
        title="保存到学校"
        description="保存在你的账号下，换一台电脑登录就能恢复。老师可以下载查看。"
      >
        {body()}
      </DialogFrame>
    ),
  };
}
