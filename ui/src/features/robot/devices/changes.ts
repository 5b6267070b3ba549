import { type Commands, call } from "../../../host";
import { useWrite } from "../overview";

export type Change = Commands["robot.changeDevice"]["params"]["change"];

export function useChangeDevice(deviceId: string): (change: Change) => Promise<void> {
  const write = useWrite();
  return (change) => write(call("robot.changeDevice", { deviceId, change }));
}
