import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Slider, toast } from "../../../design";
import { useChangeDevice } from "./changes";

const labels = { volume: "音量", brightness: "屏幕亮度" };

type LevelProps = { deviceId: string; type: keyof typeof labels; level: number };

/** Stays where the hand put it until the server has answered, whatever polling brings meanwhile. */
export function Level({ deviceId, type, level }: LevelProps): ReactNode {
  const [held, setHeld] = useState<number | null>(null);
  const change = useChangeDevice(deviceId);
  const set = useMutation({
    scope: { id: deviceId },
    mutationFn: (next: number) => change({ type, level: next }),
    onError: toast.error,
    onSettled: (_, __, sent) => setHeld((now) => (now === sent ? null : now)),
  });
  const value = held ?? level;
  return (
    <Slider
      label={labels[type]}
      min={0}
      max={100}
      step={1}
      value={value}
      text={`${value}%`}
      onValueChange={setHeld}
      onCommit={set.mutate}
    />
  );
}
