import { useQuery } from "@tanstack/react-query";
import { Router } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, Notice, toast } from "../../../design";
import { call, type RobotAddress } from "../../../host";
import { useOverview } from "../overview";
import { AddressDialog } from "./AddressDialog";
import { ADDRESS_KEY, readAddress, useAddressCommand } from "./address";

const RECHECK_MS = 5000;

type StatusProps = { address: RobotAddress; hasRobots: boolean; onOpen: () => void };

function Status({ address, hasRobots, onOpen }: StatusProps): ReactNode {
  const accept = useAddressCommand(() => call("robot.acceptAddress", null));
  const settings = (variant: "secondary" | "ghost") => (
    <Button size="sm" variant={variant} onClick={onOpen}>
      连接设置
    </Button>
  );
  if (hasRobots && address.isEmbedded && (address.problem || !address.isListening)) {
    return (
      <Notice tone="warning" action={settings("secondary")}>
        机器人现在连不上这台电脑。{address.problem?.message ?? "局域网连接已关闭。"}
      </Notice>
    );
  }
  if (address.changedFrom && address.isListening) {
    const dismiss = () => accept.mutate(undefined, { onError: toast.error });
    return (
      <Notice
        tone="warning"
        action={
          <>
            {settings("secondary")}
            <Button size="sm" loading={accept.isPending} onClick={dismiss}>
              知道了
            </Button>
          </>
        }
      >
        <p className="font-medium">这台电脑的地址变了，机器人可能找不到它</p>
        <p className="mt-1 text-ink-soft">
          机器人记住的是 {address.changedFrom}
          。请连回原来的网络，或在“绑定设备”里重新引导配网。在路由器上给电脑固定地址，就不会再变。
        </p>
      </Notice>
    );
  }
  if (!hasRobots && !(address.isEmbedded && address.isListening)) return null;
  return (
    <div className="flex items-center gap-2 text-ink-muted text-sm">
      <Router />
      <span className="flex-1">
        {address.isEmbedded
          ? "局域网连接已开启。Makelore 运行时，机器人才能对话。"
          : "机器人直接连接学校的服务器，不需要开着这台电脑。"}
      </span>
      {settings("ghost")}
    </div>
  );
}

/** Says whether robots can reach the server, and leads to its address and the listener's switch. */
export function AddressNotice(): ReactNode {
  const [open, setOpen] = useState(false);
  const address = useQuery({
    queryKey: ADDRESS_KEY,
    queryFn: readAddress,
    refetchInterval: RECHECK_MS,
  }).data;
  const overview = useOverview().data;
  if (!address) return null;
  const hasRobots = Boolean(overview?.devices.length);
  return (
    <>
      <Status address={address} hasRobots={hasRobots} onOpen={() => setOpen(true)} />
      <AddressDialog address={address} open={open} onOpenChange={setOpen} />
    </>
  );
}
