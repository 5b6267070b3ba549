import { type ReactNode, useState } from "react";
import {
  Button,
  Checkbox,
  DialogBody,
  DialogFrame,
  ErrorNotice,
  Finished,
  Notice,
  Rows,
  toast,
} from "../../design";
import { LockerView } from "./LockerView";
import { type Savable, useSaving } from "./useSaving";

type OfferToSaveProps = {
  projects: Savable[];
  /** What the user is about to do: 退出 or 退出登录. */
  leaving: string;
  /** What else that would cost. */
  warning: string;
  /** Another way out, at the far end of the buttons. */
  alternative?: ReactNode;
  onLeave: () => unknown;
  onClose: () => void;
};

/** Asks on the way out, since a lab computer may forget everything when it restarts. */
export function OfferToSave({
  projects,
  leaving,
  warning,
  alternative,
  onLeave,
  onClose,
}: OfferToSaveProps): ReactNode {
  const [skipped, setSkipped] = useState<string[]>([]);
  const [notes, setNotes] = useState<string[]>([]);
  const saving = useSaving((remarks) => (remarks.length > 0 ? setNotes(remarks) : leave()));
  const chosen = projects.filter(({ projectId }) => !skipped.includes(projectId));

  function leave(): void {
    onClose();
    Promise.resolve(onLeave()).catch(toast.error);
  }

  function tick(projectId: string, checked: boolean): void {
    setSkipped(checked ? skipped.filter((id) => id !== projectId) : [...skipped, projectId]);
  }

  function body(): ReactNode {
    if (saving.step) return saving.step;
    if (notes.length > 0) {
      const footer = (
        <Button autoFocus variant="primary" onClick={leave}>
          {leaving}
        </Button>
      );
      return (
        <Finished notes={notes} footer={footer}>
          已保存到学校。
        </Finished>
      );
    }
    return (
      <DialogBody
        footer={
          <>
            <div className="mr-auto">{alternative}</div>
            <Button onClick={onClose}>取消</Button>
            <Button onClick={leave}>不保存，直接{leaving}</Button>
            <Button
              autoFocus
              variant="primary"
              disabled={chosen.length === 0}
              onClick={() => saving.start(chosen)}
            >
              保存并{leaving}
            </Button>
          </>
        }
      >
        <div className="flex flex-col gap-3">
          <Rows>
            {projects.map(({ projectId, name }) => (
              <li key={projectId}>
                <Checkbox
                  className="px-4 py-2.5"
                  checked={!skipped.includes(projectId)}
                  onCheckedChange={(checked) => tick(projectId, checked)}
                >
                  <span className="truncate">{name}</span>
                </Checkbox>
              </li>
            ))}
          </Rows>
          {warning && <Notice tone="warning">{warning}</Notice>}
          {saving.error && <ErrorNotice error={saving.error} />}
          {saving.error?.code === "overQuota" && <LockerView />}
        </div>
      </DialogBody>
    );
  }

  return (
    <DialogFrame
      open
      onOpenChange={onClose}
      holdsForm
      size="md"
      title="先把项目保存到学校吗？"
      description="这些项目有改动还只在这台电脑上。机房的电脑重启后可能会被清空。"
    >
      {body()}
    </DialogFrame>
  );
}
