import type { RobotTurn } from "../../host";

export type Stage = { label: string; ms: number; colour: string };

/** The steps that a turn went through before its first sound. A typed one has no recognition. */
export function stagesOf({ recognitionMs, modelMs, speechMs }: RobotTurn["timings"]): Stage[] {
  return [
    { label: "识别", ms: recognitionMs, colour: "bg-brand-mid" },
    { label: "模型", ms: modelMs, colour: "bg-brand" },
    { label: "合成", ms: speechMs, colour: "bg-spark" },
  ].filter((stage): stage is Stage => stage.ms !== null);
}

export function formatWait(ms: number): string {
  return ms < 1000 ? `${ms} 毫秒` : `${(ms / 1000).toFixed(1)} 秒`;
}
