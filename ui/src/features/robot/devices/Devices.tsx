import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, Rows, Section } from "../../../design";
import type { RobotAgent, RobotOverview } from "../../../host";
import { AddressNotice, BindDialog } from "../binding";
import { DeviceRow } from "./DeviceRow";

type DevicesProps = { agent: RobotAgent; overview: RobotOverview };

export function Devices({ agent, overview }: DevicesProps): ReactNode {
  const [binding, setBinding] = useState(false);
  const devices = overview.devices.filter(({ agentId }) => agentId === agent.id);
  const others = overview.agents.filter(({ id }) => id !== agent.id);
  return (
    <Section
      title="绑定的设备"
      action={
        <Button
          size="sm"
          icon={Plus}
          variant={devices.length > 0 ? "secondary" : "primary"}
          onClick={() => setBinding(true)}
        >
          绑定设备
        </Button>
      }
    >
      {devices.length > 0 ? (
        <Rows>
          {devices.map((device) => (
            <DeviceRow key={device.id} device={device} others={others} />
          ))}
        </Rows>
      ) : (
        <p className="rounded-xl border border-line-strong border-dashed px-4 py-3.5 text-ink-muted text-sm">
          还没有设备。绑定一台小智机器人，它就会用这个智能体的性格和声音说话；也可以先在右边试聊。
        </p>
      )}
      <AddressNotice />
      <BindDialog agent={agent} open={binding} onOpenChange={setBinding} />
    </Section>
  );
}
