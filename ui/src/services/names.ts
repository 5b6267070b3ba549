import type { Ability, Period } from "../host/bindings";

export const abilityNames: Record<Ability, string> = {
  chat: "对话",
  image: "图片生成",
  video: "视频生成",
  transcription: "语音识别",
  speech: "语音合成",
};

export const periodNames: Record<Period, string> = {
  day: "今天",
  week: "本周",
  month: "本月",
  total: "累计",
};

export function listAbilities(abilities: Ability[]): string {
  return abilities.map((ability) => abilityNames[ability]).join("、");
}

/** Decimals matter only in small amounts, and something is never shown as nothing. */
export function formatPoints(points: number): string {
  if (points > 0 && points < 0.01) return "<0.01";
  return points.toLocaleString("zh-CN", { maximumFractionDigits: points < 100 ? 2 : 1 });
}
