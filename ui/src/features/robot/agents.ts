import type { RobotOptions, RobotSettings } from "../../host";

export type Template = RobotOptions["personas"][number];

/** In characters. */
export const LONGEST = { name: 20, persona: 2000, memory: 1000, alias: 30, message: 500 };

/** A new agent's settings, under a name that is not `taken`. */
export function newSettings(template: Template | null, taken: string[]): RobotSettings {
  const stem = template?.name ?? "新智能体";
  let name = stem;
  for (let count = 2; taken.includes(name); count++) name = `${stem} ${count}`;
  return {
    name,
    persona: template?.persona ?? "",
    model: null,
    voice: null,
    speed: 100,
    language: template?.language ?? "zh",
    pauseMs: 900,
    remembers: true,
  };
}

/** What to say of a text that is too long. */
export function excess(text: string, longest: number): string | undefined {
  const over = [...text].length - longest;
  return over > 0 ? `太长了，请删掉 ${over} 个字。` : undefined;
}

export function nameProblem(name: string, longest: number): string | undefined {
  return name.trim() ? excess(name.trim(), longest) : "请起一个名字。";
}
