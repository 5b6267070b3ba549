// The emotions of the Xiaozhi protocol: what each is called, and how a face shows it.

export type Eyes = "open" | "wide" | "smiling" | "closed" | "winking" | "low" | "cross" | "aside";
export type Mouth = "smile" | "grin" | "flat" | "frown" | "round" | "wavy";
export type Look = { label: string; eyes: Eyes; mouth: Mouth; blushes?: true };

const NEUTRAL: Look = { label: "平静", eyes: "open", mouth: "smile" };

const looks = new Map<string | null, Look>([
  ["happy", { label: "开心", eyes: "smiling", mouth: "smile", blushes: true }],
  ["laughing", { label: "大笑", eyes: "smiling", mouth: "grin", blushes: true }],
  ["funny", { label: "逗趣", eyes: "smiling", mouth: "grin" }],
  ["sad", { label: "难过", eyes: "low", mouth: "frown" }],
  ["angry", { label: "生气", eyes: "cross", mouth: "frown" }],
  ["crying", { label: "想哭", eyes: "closed", mouth: "frown" }],
  ["loving", { label: "喜爱", eyes: "wide", mouth: "smile", blushes: true }],
  ["embarrassed", { label: "害羞", eyes: "aside", mouth: "wavy", blushes: true }],
  ["surprised", { label: "惊喜", eyes: "wide", mouth: "grin" }],
  ["shocked", { label: "震惊", eyes: "wide", mouth: "round" }],
  ["thinking", { label: "思考", eyes: "aside", mouth: "flat" }],
  ["winking", { label: "眨眼", eyes: "winking", mouth: "smile" }],
  ["cool", { label: "很酷", eyes: "cross", mouth: "smile" }],
  ["relaxed", { label: "放松", eyes: "closed", mouth: "smile" }],
  ["delicious", { label: "嘴馋", eyes: "closed", mouth: "grin", blushes: true }],
  ["kissy", { label: "亲切", eyes: "winking", mouth: "round", blushes: true }],
  ["confident", { label: "自信", eyes: "open", mouth: "grin" }],
  ["sleepy", { label: "犯困", eyes: "closed", mouth: "round" }],
  ["silly", { label: "调皮", eyes: "winking", mouth: "grin" }],
  ["confused", { label: "困惑", eyes: "low", mouth: "wavy" }],
]);

export function lookOf(emotion: string | null): Look {
  return looks.get(emotion) ?? NEUTRAL;
}
