import type { ReactNode } from "react";
import { Button, Notice } from "../../../design";
import {
  AddressChoice,
  HOTSPOT_MODE,
  ROBOT_PAGE,
  StepBody,
  type StepProps,
  sameNetwork,
} from "./parts";

export function PhoneStep({ flow, dispatch, noWifi }: StepProps & { noWifi?: boolean }): ReactNode {
  const isRestoring = flow.purpose === "restore";
  return (
    <StepBody
      title="用手机设置机器人"
      lead={noWifi && "Makelore 在这台电脑上没找到能用的 Wi-Fi，用手机也一样。"}
      onBack={() => dispatch({ type: noWifi ? "restart" : "find" })}
      actions={
        <>
          {noWifi && (
            <Button onClick={() => dispatch({ type: "join", ssid: null })}>手动连接</Button>
          )}
          {!isRestoring && (
            <Button variant="primary" onClick={() => dispatch({ type: "configured" })}>
              输入激活码
            </Button>
          )}
        </>
      }
    >
      <ol className="list-decimal space-y-2.5 pl-5 text-sm marker:text-ink-muted">
        <li>{HOTSPOT_MODE}</li>
        <li>用手机连上以 Xiaozhi- 开头的热点，在浏览器里打开 {ROBOT_PAGE}。</li>
        {isRestoring ? (
          <li>在“高级选项”里清空 OTA 地址并保存，再重启机器人。</li>
        ) : (
          <>
            <li className="space-y-2">
              <p>先在“高级选项”里把 OTA 地址填成下面这个并保存。以后清空它，就回到厂商的服务。</p>
              <AddressChoice flow={flow} dispatch={dispatch} />
            </li>
            <li>再选一个 2.4 GHz 的 Wi-Fi 并输入密码。它要{sameNetwork(flow.address)}。</li>
          </>
        )}
      </ol>
      <Notice>
        找不到 OTA 地址这一栏？固件 2.3.0 到 2.4.0 把它隐藏了，请在有 Wi-Fi 的电脑上用 Makelore
        设置。低于 1.6.2 的固件需要先升级。
      </Notice>
    </StepBody>
  );
}
