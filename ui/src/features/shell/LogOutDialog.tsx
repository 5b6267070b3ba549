import type { ReactNode } from "react";
import { ConfirmDialog } from "../../design";
import { OfferToSave } from "../school";
import { describeLoss, type Loss } from "./loss";

type LogOutDialogProps = { loss: Loss; onConfirm: () => void; onClose: () => void };

export default function LogOutDialog({ loss, onConfirm, onClose }: LogOutDialogProps): ReactNode {
  const working = loss.work.length > 0;
  if (loss.projects.length > 0) {
    return (
      <OfferToSave
        projects={loss.projects}
        leaving="退出登录"
        warning={describeLoss(loss)}
        onLeave={onConfirm}
        onClose={onClose}
      />
    );
  }
  return (
    <ConfirmDialog
      open
      onOpenChange={onClose}
      title={working ? "还有任务在进行，要退出登录吗？" : "还有问答没发送，要退出登录吗？"}
      description={describeLoss(loss)}
      confirmLabel="退出登录"
      danger={working}
      onConfirm={onConfirm}
    />
  );
}
