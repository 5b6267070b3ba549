import { type ReactNode, useEffect, useReducer, useState } from "react";
import { DialogFrame } from "../../../design";
import { type RobotAgent, subscribe } from "../../../host";
import { ChooseStep } from "./ChooseStep";
import { CodeStep } from "./CodeStep";
import { Bound, Known, Restored } from "./Endings";
import { FindStep } from "./FindStep";
import { ListenStep } from "./ListenStep";
import { PhoneStep } from "./PhoneStep";
import type { StepProps } from "./parts";
import { advance, START } from "./steps";
import { ConsentStep, JoinStep, OldFirmwareStep, ReturningStep, WifiStep } from "./VisitSteps";

type CurrentProps = StepProps & { agent: RobotAgent; onClose: () => void };

function CurrentStep({ agent, onClose, ...props }: CurrentProps): ReactNode {
  const { step, address } = props.flow;
  switch (step.name) {
    case "choose":
      return <ChooseStep {...props} />;
    case "listen":
      return <ListenStep {...props} address={step.address} />;
    case "find":
      return <FindStep {...props} error={step.error} />;
    case "phone":
      return <PhoneStep {...props} />;
    case "joining":
      return <JoinStep {...props} error={null} />;
    case "waiting":
      return <JoinStep {...props} error={step.error} />;
    case "consent":
      return <ConsentStep {...props} current={step.current} />;
    case "oldFirmware":
      return <OldFirmwareStep {...props} />;
    case "wifi":
      return <WifiStep {...props} />;
    case "returning":
      return <ReturningStep />;
    case "code":
      return <CodeStep {...props} agentId={agent.id} returnError={step.returnError} />;
    case "bound": {
      const isEmbedded = address?.isEmbedded ?? false;
      return <Bound name={agent.settings.name} isEmbedded={isEmbedded} onClose={onClose} />;
    }
    case "known":
      return <Known onClose={onClose} />;
    case "restored":
      return <Restored onClose={onClose} />;
  }
}

type BindProps = { agent: RobotAgent; open: boolean; onOpenChange: (open: boolean) => void };

/** Keep it mounted while queries fail: the computer is offline for part of the way. */
export function BindDialog({ agent, open, onOpenChange }: BindProps): ReactNode {
  const [flow, dispatch] = useReducer(advance, START);
  const [wasOpen, setWasOpen] = useState(open);
  if (open !== wasOpen) {
    setWasOpen(open);
    if (open) dispatch({ type: "restart" });
  }

  // The subscription is the visit. It goes on in a hidden window, since the user is in the browser.
  const visit = open ? flow.visit : null;
  useEffect(() => {
    if (!visit) return undefined;
    return subscribe(
      "robot.visit",
      visit,
      (event) => dispatch({ type: "visited", event }),
      (error) => dispatch({ type: "visitOver", error }),
    );
  }, [visit]);

  const isRestoring = flow.purpose === "restore";
  return (
    <DialogFrame
      open={open}
      onOpenChange={onOpenChange}
      title={isRestoring ? "恢复为厂商服务" : "绑定设备"}
      description={flow.step.name === "choose" && `让一台机器人成为“${agent.settings.name}”。`}
      size="md"
      holdsForm
    >
      <CurrentStep
        flow={flow}
        dispatch={dispatch}
        agent={agent}
        onClose={() => onOpenChange(false)}
      />
    </DialogFrame>
  );
}
