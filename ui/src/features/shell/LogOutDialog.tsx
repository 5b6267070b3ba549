import type { ReactNode } from "react";
import { ConfirmDialog } from "../../design";
import { describeLoss } from "./loss";

type LogOutDialogProps = { work: string[]; onConfirm: () => void; onClose: () => void };

export default function LogOutDialog({ work, onConfirm, onClose }: LogOutDialogProps): ReactNode {
  return (
    <ConfirmDialog
      open
      onOpenChange={onClose}
      title="还有任务在进行，要退出登录吗？"
      description={describeLoss({ work, unsaved: [] })}
      confirmLabel="退出登录"
      danger
      onConfirm={onConfirm}
    />
  );
}
