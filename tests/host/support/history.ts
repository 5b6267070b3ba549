// Long conversations, without the time that they take.

import { appendFileSync, readFileSync } from "node:fs";

export const CODE = "```js\nfor (let i = 0; i < 9; i++) {\n  draw(i); // 画一格\n}\n```\n\n";

/** Repeats a history's last question and answer, numbered. */
export function lengthen(history: string, turns: number): void {
  const entries = readFileSync(history, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const pair = entries.filter(({ type }) => type === "message").slice(-2);
  let parentId = entries.at(-1).id;
  const lines: string[] = [];
  for (let turn = 1; turn <= turns; turn++) {
    for (const entry of pair) {
      const id = `${entry.message.role}-${turn}`;
      const asks = entry.message.role === "user";
      const text = asks ? `第${turn}问` : `这样写：\n\n${CODE}`;
      const message = { ...entry.message, content: [{ type: "text", text }] };
      if (asks) message.makelore = { ...message.makelore, id };
      lines.push(`${JSON.stringify({ ...entry, id, parentId, message })}\n`);
      parentId = id;
    }
  }
  appendFileSync(history, lines.join(""));
}
