import type { ReactNode } from "react";
import { Button, ErrorNotice, Notice } from "../../../design";
import type { RobotAddress } from "../../../host";
import { readAddress, setListening, useAddressCommand } from "./address";
import { Points, StepBody, type StepProps, WifiSettingsButton } from "./parts";

export const OWNER_ONLY = "只有这台电脑的管理员（第一个创建的账号）可以开关局域网连接。";

export function ListenerTerms(): ReactNode {
  return (
    <Points>
      <li>局域网里只能访问机器人的激活和对话，访问不到你的账号、项目和文件。</li>
      <li>如果系统防火墙询问，请选择“允许”。</li>
      <li>Makelore 运行时，机器人才能对话。连接随它自动开启，随时可以关闭。</li>
    </Points>
  );
}

/** Asks to open the listener, or says why robots cannot reach the server. */
export function ListenStep(props: StepProps & { address: RobotAddress }): ReactNode {
  const { flow, dispatch, address } = props;
  const isAsking = !address.isListening && address.canListen;
  const attempt = useAddressCommand(() => (isAsking ? setListening(true) : readAddress()));
  const error = attempt.error ?? address.problem;

  function proceed(): void {
    attempt.mutate(undefined, {
      onSuccess: (next) => dispatch({ type: "addressed", purpose: flow.purpose, address: next }),
    });
  }

  return (
    <StepBody
      title={isAsking ? "允许机器人连接这台电脑吗？" : "机器人现在还连不上服务器"}
      lead={!address.isListening && "机器人的服务器就在这台电脑上，需要开启局域网连接。"}
      onBack={() => dispatch({ type: "restart" })}
      actions={
        <>
          {error && address.isEmbedded && <WifiSettingsButton />}
          <Button variant="primary" loading={attempt.isPending} onClick={proceed}>
            {isAsking ? "允许并继续" : "重试"}
          </Button>
        </>
      }
    >
      {isAsking && <ListenerTerms />}
      {!address.isListening && !address.canListen && (
        <Notice>{OWNER_ONLY}请管理员登录后开启一次。在这之前，可以先用“试聊”。</Notice>
      )}
      {error && <ErrorNotice error={error} />}
    </StepBody>
  );
}
