import { describe } from "../errors";
import type { HostError } from "./bindings";

export { toHostError } from "../errors";

/** The host itself did not answer. */
export function hostUnreachable(cause: unknown): HostError {
  return {
    code: "unreachable",
    message: "与 Makelore 的连接断开了。请确认它仍在运行，然后重试。",
    detail: describe(cause),
  };
}
