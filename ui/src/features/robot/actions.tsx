// What can be done to an agent as a whole.

import type { ReactNode } from "react";
import { useLocation } from "wouter";
import { Button, ConfirmDialog, copyText, Dialog, toast } from "../../design";
import { call, type RobotAgent, type RobotDevice } from "../../host";
import { robotAgentLink } from "../shell";
import { forgetDraft } from "./drafts";
import { useWrite } from "./overview";
import { paths } from "./paths";

export function copyLink(agentId: string): void {
  const link = robotAgentLink(agentId);
  copyText(link).then(
    () => toast.success("链接已复制，登录你的账号就能打开"),
    () => toast.info(`没能复制。链接是 ${link}`),
  );
}

type DeleteDialogProps = {
  agent: RobotAgent;
  devices: RobotDevice[];
  /** Whether its page is open. */
  selected: boolean;
  onClose: () => void;
};

export function DeleteDialog({ agent, devices, selected, onClose }: DeleteDialogProps): ReactNode {
  const [, navigate] = useLocation();
  const write = useWrite();
  const { name } = agent.settings;
  const own = devices.filter(({ lentBy }) => lentBy === null).length;

  async function remove(): Promise<void> {
    await write(call("robot.deleteAgent", { agentId: agent.id }));
    forgetDraft(agent.id);
    if (selected) navigate(paths.home, { replace: true });
    toast.success(`“${name}”已删除`);
  }

  if (own > 0) {
    return (
      <Dialog
        open
        title={`还不能删除“${name}”`}
        onOpenChange={onClose}
        footer={<Button onClick={onClose}>知道了</Button>}
      >
        <p className="text-ink-soft">
          还有 {own} 台设备绑定在它上面。请先把设备移到别的智能体，或者解除绑定。
        </p>
      </Dialog>
    );
  }
  return (
    <ConfirmDialog
      open
      danger
      onOpenChange={onClose}
      title={`删除“${name}”？`}
      description={`它的角色设定、记忆和全部聊天记录都会删除，无法恢复。${devices.length > 0 ? "借来的设备会还给老师。" : ""}`}
      confirmLabel="删除"
      onConfirm={remove}
    />
  );
}
