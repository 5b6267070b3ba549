// The steps that pass on the robot's hotspot. None of them needs the server.

import { useMutation } from "@tanstack/react-query";
import { ExternalLink } from "lucide-react";
import type { ReactNode } from "react";
import { Button, ErrorNotice, Notice, Spinner } from "../../../design";
import { call, type HostError } from "../../../host";
import {
  Address,
  AddressChoice,
  Points,
  ROBOT_PAGE,
  StepBody,
  type StepProps,
  sameNetwork,
  WifiSettingsButton,
} from "./parts";
import { wantedUrl } from "./steps";

function Busy({ children }: { children: string }): ReactNode {
  return (
    <p role="status" className="flex items-center gap-2 text-ink-muted text-sm">
      <Spinner />
      {children}
    </p>
  );
}

export function JoinStep(props: StepProps & { error: HostError | null }): ReactNode {
  const { flow, dispatch, error } = props;
  const ssid = flow.visit?.ssid;
  const isByHand = !ssid || error !== null;
  return (
    <StepBody
      face="hotspot"
      title={isByHand ? "请手动连接机器人的热点" : `正在连接 ${ssid}`}
      lead={
        isByHand
          ? `在系统的 Wi-Fi 设置里连上${ssid ? ` ${ssid}` : "以 Xiaozhi- 开头的热点"}，不需要密码。连上后这里会自动继续。`
          : "电脑会暂时断网，这是正常的。"
      }
      onBack={() => dispatch({ type: "find" })}
      actions={
        <>
          <Button onClick={() => dispatch({ type: "phone" })}>改用手机</Button>
          <WifiSettingsButton />
        </>
      }
    >
      {error && <ErrorNotice error={error} />}
      <Busy>正在等机器人回应…</Busy>
    </StepBody>
  );
}

export function ConsentStep(props: StepProps & { current: string }): ReactNode {
  const { flow, dispatch, current } = props;
  const isRestoring = flow.purpose === "restore";
  const redirect = useMutation({
    mutationFn: () => call("robot.redirect", { otaUrl: wantedUrl(flow) }),
  });
  const agree = () =>
    redirect.mutate(undefined, { onSuccess: () => dispatch({ type: "redirected" }) });
  return (
    <StepBody
      title={isRestoring ? "让机器人改回厂商的服务吗？" : "让机器人改用这台服务器吗？"}
      lead="已连上机器人。Makelore 只改它的服务器地址，不动固件和其他设置。"
      onBack={() => dispatch({ type: "find" })}
      actions={
        <>
          {redirect.error && <WifiSettingsButton />}
          <Button variant="primary" loading={redirect.isPending} onClick={agree}>
            {isRestoring ? "恢复为厂商服务" : "同意并继续"}
          </Button>
        </>
      }
    >
      {current && <Address label="现在的地址" url={current} />}
      <AddressChoice flow={flow} dispatch={dispatch} />
      {isRestoring ? (
        <Points>
          <li>之后它不再使用这里的智能体，已有的对话记录会保留。</li>
        </Points>
      ) : (
        <Points>
          <li>之后它听到的话会发给这台服务器，不再发给{current ? "现在的地址" : "厂商"}。</li>
          <li>随时可以改回去：在“绑定设备”里选“恢复为厂商服务”。</li>
        </Points>
      )}
      {redirect.error && <ErrorNotice error={redirect.error} />}
    </StepBody>
  );
}

export function OldFirmwareStep({ dispatch }: StepProps): ReactNode {
  return (
    <StepBody
      title="这台机器人的固件不能更换服务器"
      lead="它的固件太旧，或被商家去掉了这项设置。Makelore 没有改动它。"
      onBack={() => dispatch({ type: "find" })}
      actions={<WifiSettingsButton />}
    >
      <Points>
        <li>请商家帮忙升级到 1.6.2 或更新的小智官方固件，再来绑定。</li>
        <li>它现在报的激活码是厂商的，在这里用不了。</li>
        <li>在这之前，可以先用“试聊”和智能体对话。</li>
      </Points>
    </StepBody>
  );
}

export function WifiStep({ flow, dispatch }: StepProps): ReactNode {
  const page = useMutation({ mutationFn: () => call("robot.openPage", null) });
  const isOpened = page.isSuccess || page.isError;
  return (
    <StepBody
      title="在机器人的页面里连接 Wi-Fi"
      lead="服务器地址已设置好。接下来告诉机器人用哪个 Wi-Fi。"
      actions={
        <>
          <Button onClick={() => dispatch({ type: "configured" })}>已经填好了</Button>
          <Button
            variant="primary"
            icon={ExternalLink}
            loading={page.isPending}
            onClick={() => page.mutate()}
          >
            打开配网页面
          </Button>
        </>
      }
    >
      <Points>
        <li>选 2.4 GHz 的 Wi-Fi，多数机器人不支持 5 GHz。</li>
        <li>这个 Wi-Fi 要{sameNetwork(flow.address)}。</li>
        <li>密码只填在机器人自己的页面里，Makelore 不会询问，也不会收到。</li>
      </Points>
      {page.isError && <Notice tone="warning">没能打开浏览器，请自己打开下面的地址。</Notice>}
      {isOpened && <Address label="配网页面" url={page.data ?? ROBOT_PAGE} />}
      {isOpened && <Busy>机器人连上 Wi-Fi 后，这里会自动继续。</Busy>}
    </StepBody>
  );
}

export function ReturningStep(): ReactNode {
  return (
    <StepBody title="机器人的热点已关闭" actions={<WifiSettingsButton />}>
      <Busy>正在连回原来的网络…</Busy>
    </StepBody>
  );
}
