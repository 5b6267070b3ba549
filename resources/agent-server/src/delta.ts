// Pi's streaming events repeat the whole answer; the host gets only what is new.

import type { AssistantMessageEvent } from "@earendil-works/pi-ai";
import type { Event } from "./protocol.ts";

export function toDelta(event: AssistantMessageEvent): Event | undefined {
  switch (event.type) {
    case "text_delta":
      return { type: "delta", index: event.contentIndex, kind: "text", text: event.delta };
    case "thinking_delta":
      return { type: "delta", index: event.contentIndex, kind: "thinking", text: event.delta };
    case "toolcall_start":
    case "toolcall_delta": {
      const text = event.type === "toolcall_delta" ? event.delta : "";
      if (event.type === "toolcall_delta" && !text) return undefined;
      const block = event.partial.content[event.contentIndex];
      const name = block?.type === "toolCall" ? block.name : "";
      return { type: "delta", index: event.contentIndex, kind: "tool", text, name };
    }
    default:
      return undefined;
  }
}
