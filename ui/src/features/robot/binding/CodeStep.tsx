import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Button, ErrorNotice, Field, Fold, TextInput, useFields } from "../../../design";
import { call, type HostError } from "../../../host";
import { useOverview, useWrite } from "../overview";
import {
  Points,
  ServerAddress,
  StepBody,
  type StepProps,
  sameNetwork,
  WifiSettingsButton,
} from "./parts";
import { readCode } from "./steps";

type CodeProps = StepProps & { agentId: string; returnError: HostError | null };

export function CodeStep({ flow, dispatch, agentId, returnError }: CodeProps): ReactNode {
  const write = useWrite();
  // A bound robot that has only changed its network or address speaks no code.
  const mayBeKnown = Boolean(useOverview().data?.devices.length) && flow.purpose === "guided";
  const [deviceId] = useState(() => crypto.randomUUID());
  // The text stays as it is typed: rewriting it would break an input method's composition.
  const fields = useFields({ code: "" }, ({ code }) => ({
    code: readCode(code) ? undefined : "激活码是六位数字。",
  }));
  const code = readCode(fields.values.code);
  const bind = useMutation({
    mutationFn: (code: string) => write(call("robot.bind", { deviceId, agentId, code })),
  });
  const refusal = bind.variables === code ? bind.error : null;
  const isWrong = refusal?.code === "notFound";
  const offline = refusal?.code === "unreachable" ? refusal : returnError;

  function submit(): void {
    if (!fields.check() || !code || bind.isPending) return;
    bind.mutate(code, { onSuccess: () => dispatch({ type: "bound" }) });
  }

  return (
    <StepBody
      face="code"
      title="输入机器人报出的六位数字"
      lead="机器人连上服务器后会念出激活码，有屏幕的也会显示出来。"
      onBack={() => dispatch({ type: flow.purpose === "code" ? "restart" : "find" })}
      onSubmit={submit}
      actions={
        <>
          {mayBeKnown && (
            <Button onClick={() => dispatch({ type: "known" })}>它已经绑定过了</Button>
          )}
          <Button type="submit" variant="primary" loading={bind.isPending}>
            绑定
          </Button>
        </>
      }
    >
      {offline && <ErrorNotice error={offline} action={<WifiSettingsButton size="sm" />} />}
      <Field label="激活码" error={fields.problems.code ?? (isWrong ? refusal.message : null)}>
        <TextInput
          {...fields.bind("code")}
          autoFocus
          inputMode="numeric"
          placeholder="······"
          className="*:h-12 *:text-center *:font-medium *:text-2xl *:tabular-nums *:tracking-[0.4em]"
        />
      </Field>
      {refusal && !isWrong && refusal !== offline && <ErrorNotice error={refusal} />}
      <ServerAddress address={flow.address} />
      <Fold label="没有激活码，或者总是不对？">
        <div className="mt-2 flex flex-col items-start gap-3">
          <Points>
            <li>机器人没改用这台服务器时，报的是厂商的激活码。请先完成“引导配网”。</li>
            <li>机器人连的 Wi-Fi 要{sameNetwork(flow.address)}，电脑也要连回原来的网络。</li>
            {flow.address?.isEmbedded && <li>防火墙要允许 Makelore；访客网络常常不让设备互连。</li>}
            <li>已经绑定的机器人不报激活码。它的主人解除绑定后，重启它才会报新的。</li>
          </Points>
          <WifiSettingsButton size="sm" />
        </div>
      </Fold>
    </StepBody>
  );
}
