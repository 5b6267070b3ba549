// What several steps show.

import { useMutation } from "@tanstack/react-query";
import type { Dispatch, ReactNode } from "react";
import {
  Button,
  type ButtonProps,
  CopyButton,
  DialogBody,
  Fold,
  Notice,
  toast,
} from "../../../design";
import { call, type RobotAddress } from "../../../host";
import { Art, type Face } from "./Art";
import type { Action, Flow } from "./steps";

export const ROBOT_PAGE = "http://192.168.4.1";
export const HOTSPOT_MODE =
  "新机器人开机就会进入配网模式。用过的请重新开机，在它启动时按一下 BOOT 键。";

export type StepProps = { flow: Flow; dispatch: Dispatch<Action> };

type BodyProps = {
  title: string;
  lead?: ReactNode;
  face?: Face;
  onBack?: () => void;
  /** Buttons, with the main one last. */
  actions?: ReactNode;
  onSubmit?: () => void;
  children?: ReactNode;
};

/** The button that led here is gone, so the keyboard and screen readers start from the title. */
function takeFocus(title: HTMLElement | null): void {
  title?.focus();
}

export function StepBody(props: BodyProps): ReactNode {
  const { title, lead, face, onBack, actions, onSubmit, children } = props;
  const footer = (onBack || actions) && (
    <>
      {onBack && (
        <Button variant="ghost" className="mr-auto -ml-3.5" onClick={onBack}>
          上一步
        </Button>
      )}
      {actions}
    </>
  );
  return (
    <DialogBody footer={footer} onSubmit={onSubmit}>
      <div className="flex flex-col gap-4">
        <div className="flex items-center gap-5">
          {face && <Art face={face} />}
          <div className="min-w-0">
            <h3
              key={title}
              ref={onSubmit ? undefined : takeFocus}
              tabIndex={-1}
              className="wrap-anywhere font-medium outline-none"
            >
              {title}
            </h3>
            {lead && <p className="mt-1 text-ink-soft text-sm">{lead}</p>}
          </div>
        </div>
        {children}
      </div>
    </DialogBody>
  );
}

export function Points({ children }: { children: ReactNode }): ReactNode {
  return (
    <ul className="list-disc space-y-1.5 pl-5 text-ink-soft text-sm marker:text-ink-faint">
      {children}
    </ul>
  );
}

export function Address({ url, label = "服务器地址" }: { url: string; label?: string }): ReactNode {
  return (
    <div className="flex items-center gap-3 rounded-lg border bg-surface py-1.5 pr-1.5 pl-3 text-sm">
      <span className="shrink-0 text-ink-muted">{label}</span>
      <code className="wrap-anywhere min-w-0 flex-1 select-all font-mono text-ink">{url}</code>
      <CopyButton text={url} label={`复制${label}`} />
    </div>
  );
}

/** Where robots find the server, with what the host has to say about it. */
export function ServerAddress({ address }: { address: RobotAddress | null }): ReactNode {
  if (!address?.otaUrl) return null;
  return (
    <div className="flex flex-col gap-2">
      <Address url={address.otaUrl} />
      {address.warning && <Notice tone="warning">{address.warning}</Notice>}
    </div>
  );
}

export const OTHER_NETWORK = "机器人在这台电脑的另一个网络里？";

/** The same, for a computer on several networks: only its user knows which one the robot will join. */
export function AddressChoice({ flow: { address }, dispatch }: StepProps): ReactNode {
  return (
    <>
      <ServerAddress address={address} />
      {address && address.otherUrls.length > 0 && (
        <Fold label={OTHER_NETWORK}>
          <div className="mt-2 flex flex-wrap gap-2">
            {address.otherUrls.map((url, place) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: the pressed button stays, and keeps the focus.
              <Button key={place} size="sm" onClick={() => dispatch({ type: "useUrl", url })}>
                改用 {new URL(url).hostname}
              </Button>
            ))}
          </div>
        </Fold>
      )}
    </>
  );
}

export function WifiSettingsButton({ size }: Pick<ButtonProps, "size">): ReactNode {
  const open = useMutation({
    mutationFn: () => call("robot.openWifiSettings", null),
    onError: toast.error,
  });
  return (
    <Button size={size} loading={open.isPending} onClick={() => open.mutate()}>
      打开 Wi-Fi 设置
    </Button>
  );
}

export function sameNetwork(address: RobotAddress | null): string {
  return address?.isEmbedded ? "和这台电脑在同一个网络" : "能访问学校的服务器";
}
