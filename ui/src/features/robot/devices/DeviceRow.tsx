import { useMutation } from "@tanstack/react-query";
import { ArrowRightLeft, Bot, Ellipsis, HandHelping, Pencil, Unlink } from "lucide-react";
import { type ReactNode, useState } from "react";
import {
  Badge,
  Button,
  formatWhen,
  IconButton,
  Menu,
  MenuItem,
  MenuSeparator,
  Submenu,
  toast,
} from "../../../design";
import type { RobotAgent, RobotDevice } from "../../../host";
import { useUser } from "../../account";
import { useChangeDevice } from "./changes";
import { RenameDialog, ReturnDialog, UnbindDialog } from "./dialogs";
import { LendDialog } from "./LendDialog";
import { Level } from "./Level";

const dialogs = {
  rename: RenameDialog,
  lend: LendDialog,
  return: ReturnDialog,
  unbind: UnbindDialog,
};

type DeviceRowProps = {
  device: RobotDevice;
  /** The agents that it could move to. */
  others: RobotAgent[];
};

function OwnerMenu({
  device,
  others,
  onOpen,
}: DeviceRowProps & { onOpen: (dialog: keyof typeof dialogs) => void }): ReactNode {
  const teaches = useUser()?.permissions.includes("class.manage");
  const change = useChangeDevice(device.id);
  const move = useMutation({
    mutationFn: (to: RobotAgent) => change({ type: "move", agentId: to.id }),
    onSuccess: (_, to) => toast.success(`“${device.alias}”已移到“${to.settings.name}”`),
    onError: toast.error,
  });
  return (
    <Menu align="end" trigger={<IconButton icon={Ellipsis} label="设备操作" size="sm" />}>
      <MenuItem icon={Pencil} onClick={() => onOpen("rename")}>
        重命名
      </MenuItem>
      {!device.lentTo && others.length > 0 && (
        <Submenu icon={ArrowRightLeft} label="移到别的智能体">
          {others.map((agent) => (
            <MenuItem key={agent.id} onClick={() => move.mutate(agent)}>
              {agent.settings.name}
            </MenuItem>
          ))}
        </Submenu>
      )}
      {!device.lentTo && teaches && (
        <MenuItem icon={HandHelping} onClick={() => onOpen("lend")}>
          借给学生
        </MenuItem>
      )}
      <MenuSeparator />
      <MenuItem danger icon={Unlink} onClick={() => onOpen("unbind")}>
        解除绑定
      </MenuItem>
    </Menu>
  );
}

export function DeviceRow({ device, others }: DeviceRowProps): ReactNode {
  const [open, setOpen] = useState<keyof typeof dialogs | null>(null);
  const { id, alias, board, firmware, mac, lentTo, lentBy, volume, brightness } = device;
  const OpenDialog = open && dialogs[open];
  return (
    <li aria-label={alias} className="flex flex-col gap-3 px-4 py-3">
      <div className="flex items-center gap-3">
        <span className="grid size-9 shrink-0 place-items-center rounded-lg bg-brand-soft text-brand">
          <Bot className="size-5" />
        </span>
        <div className="min-w-0 flex-1">
          <div className="flex flex-wrap items-center gap-x-2">
            <h3 className="truncate font-medium">{alias}</h3>
            {device.isConnected ? (
              <Badge tone="success">对话中</Badge>
            ) : (
              // An idle robot holds no connection, so nobody knows whether it is on.
              <span className="text-ink-muted text-xs">
                最近活动 {formatWhen(device.lastSeenAt * 1000)}
              </span>
            )}
          </div>
          <p className="wrap-anywhere text-ink-muted text-xs">
            {[board && `型号 ${board}`, firmware && `固件 ${firmware}`, mac]
              .filter(Boolean)
              .join(" · ")}
          </p>
        </div>
        {lentBy === null && <OwnerMenu device={device} others={others} onOpen={setOpen} />}
      </div>
      {(lentTo || lentBy !== null) && (
        <div className="flex items-center gap-3 rounded-lg bg-brand-soft py-1.5 pr-1.5 pl-3 text-sm">
          <p className="wrap-anywhere flex-1">
            {lentTo ? `已借给${lentTo.userName}的“${lentTo.agentName}”` : `${lentBy}借给你的`}
          </p>
          <Button size="sm" onClick={() => setOpen("return")}>
            {lentTo ? "收回" : "归还"}
          </Button>
        </div>
      )}
      <div className="grid grid-cols-2 gap-6 empty:hidden">
        {volume !== null && <Level deviceId={id} type="volume" level={volume} />}
        {brightness !== null && <Level deviceId={id} type="brightness" level={brightness} />}
      </div>
      {volume === null && brightness === null && (
        <p className="text-ink-muted text-xs">和它聊一次，就能在这里调音量和亮度。</p>
      )}
      {device.isPending && !device.isConnected && (
        <p role="status" className="text-ink-muted text-xs">
          已记下，它下次对话时生效。
        </p>
      )}
      {OpenDialog && <OpenDialog device={device} onClose={() => setOpen(null)} />}
    </li>
  );
}
