// What the app and the console show of a failure.

import type { HostError } from "./host/bindings";

function isHostError(value: unknown): value is HostError {
  return (
    typeof value === "object" &&
    value !== null &&
    "code" in value &&
    typeof value.code === "string" &&
    "message" in value &&
    typeof value.message === "string" &&
    "detail" in value
  );
}

export function describe(value: unknown): string {
  if (value instanceof Error) return `${value.name}: ${value.message}`;
  return typeof value === "string" ? value : (JSON.stringify(value) ?? String(value));
}

/** Makes anything that was thrown fit to show: foreign text goes to `detail`, never `message`. */
export function toHostError(thrown: unknown): HostError {
  if (isHostError(thrown)) return thrown;
  return {
    code: "internal",
    message: "出了点意外，请重试。如果反复出现，请重新打开 Makelore。",
    detail: describe(thrown),
  };
}
