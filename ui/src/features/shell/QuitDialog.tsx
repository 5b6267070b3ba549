import type { ReactNode } from "react";
import { Button, ConfirmDialog, toast } from "../../design";
import { call } from "../../host";
import { OfferToSave } from "../school";
import { describeLoss, type Loss } from "./loss";

type QuitDialogProps = {
  loss: Loss;
  /** What ends the app. */
  leaving: "退出" | "更新";
  onQuit: () => Promise<void>;
  onClose: () => void;
};

function reasonOf({ work, unsaved }: Loss): string {
  if (work.length > 0) return "还有任务在进行";
  return unsaved.length > 0 ? "还有内容没保存" : "机器人还需要 Makelore";
}

export default function QuitDialog({ loss, leaving, onQuit, onClose }: QuitDialogProps): ReactNode {
  const working = loss.work.length > 0;
  const hide = () => call("app.hide", null).then(onClose, toast.error);
  const alternative = (working || Boolean(loss.robots)) && (
    <Button onClick={hide}>在后台继续</Button>
  );
  if (loss.projects.length > 0) {
    return (
      <OfferToSave
        projects={loss.projects}
        leaving={leaving}
        warning={describeLoss(loss)}
        alternative={alternative}
        onLeave={onQuit}
        onClose={onClose}
      />
    );
  }
  return (
    <ConfirmDialog
      open
      onOpenChange={onClose}
      title={`${reasonOf(loss)}，要${leaving}吗？`}
      description={describeLoss(loss)}
      alternative={alternative}
      confirmLabel={`仍然${leaving}`}
      danger
      onConfirm={onQuit}
    />
  );
}
