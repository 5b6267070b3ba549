/** What would crash a real robot, hang it, or be lost on it without a word. */
export class Fault extends Error {}

export function insist(condition: unknown, consequence: string): asserts condition {
  if (!condition) throw new Fault(consequence);
}

export type Json = Record<string, unknown>;

export function isObject(value: unknown): value is Json {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function objectIn(text: string): Json {
  try {
    const value: unknown = JSON.parse(text);
    if (isObject(value)) return value;
  } catch {
    // Reported below, with the text.
  }
  throw new Fault(`not a JSON object: ${text}`);
}
