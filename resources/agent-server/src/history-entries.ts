// Decides what of a history file Pi gets to see. One bad line costs only that line.

import type { ToolResultMessage } from "@earendil-works/pi-ai";
import { CURRENT_SESSION_VERSION, type SessionEntry } from "@earendil-works/pi-coding-agent";
import { isRecord, parseLine } from "./jsonl.ts";
import type { TaggedUserMessage } from "./run.ts";

type Fields = Record<string, unknown>;

/**
 * An extension's tool has details of its own, and rebuilds its state from them. They are `details`
 * to Pi, but in the file that name is always the host's.
 */
export type ToolResult = ToolResultMessage & { hostDetails?: unknown; extensionDetails?: unknown };

/** How Pi holds a user's message that an extension dealt with, so that not even a summary has it. */
export const COMMAND_ENTRY = "makelore.command";

const SESSION_ID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;

export function parseHistory(text: string): { id: string | undefined; entries: SessionEntry[] } {
  const records = text
    .replace(/^\uFEFF/, "")
    .split("\n")
    .map(parseLine)
    .filter((record) => record !== undefined);
  const header = records.find((record) => record.type === "session");
  if (typeof header?.version === "number" && header.version > CURRENT_SESSION_VERSION) {
    throw new Error(
      `The history has version ${header.version}, newer than ${CURRENT_SESSION_VERSION}.`,
    );
  }
  const id = typeof header?.id === "string" && SESSION_ID.test(header.id) ? header.id : undefined;
  return { id, entries: link(records.filter((record) => record.type !== "session")) };
}

/** An entry of Pi's, as the file and the host get it. */
export function toStored(entry: SessionEntry): SessionEntry {
  if (entry.type === "custom" && entry.customType === COMMAND_ENTRY) {
    const { id, parentId, timestamp, data } = entry;
    return { type: "message", id, parentId, timestamp, message: data } as SessionEntry;
  }
  if (entry.type === "message" && "hostDetails" in entry.message) {
    const { hostDetails, details, ...rest } = entry.message as ToolResult;
    const message = { ...rest, details: hostDetails, extensionDetails: details ?? null };
    return { ...entry, message } as SessionEntry;
  }
  return withoutInstructions(entry);
}

function fromStored(entry: SessionEntry): SessionEntry {
  if (entry.type !== "message") return withoutInstructions(entry);
  if ((entry.message as TaggedUserMessage).makelore?.command === true)
    return gap(entry.id, entry.parentId);
  if (!("extensionDetails" in entry.message)) return entry;
  const { extensionDetails, details, ...rest } = entry.message as ToolResult;
  const message = { ...rest, details: extensionDetails ?? undefined, hostDetails: details };
  return { ...entry, message } as SessionEntry;
}

/** The prompt and tools come from the host at each `open`, so a history neither holds nor gives any. */
function withoutInstructions(entry: SessionEntry): SessionEntry {
  if (entry.type === "compaction") return { ...entry, systemMessage: undefined };
  return entry.type === "message" && entry.message.role === "system"
    ? gap(entry.id, entry.parentId)
    : entry;
}

/**
 * Pi follows `parentId` back from the last entry: it would forget everything before a lost line,
 * and never leave a cycle. Here each parent comes before its children.
 */
function link(records: Fields[]): SessionEntry[] {
  const entries = new Map<string, SessionEntry>();
  let previous: string | null = null;
  for (const record of records) {
    const { id } = record;
    if (typeof id !== "string" || entries.has(id)) continue;
    const named = record.parentId;
    const parentId: string | null =
      named === null || (typeof named === "string" && named !== id) ? named : previous;
    if (parentId !== null && !entries.has(parentId)) entries.set(parentId, gap(parentId, previous));
    entries.set(
      id,
      isUsable(record) ? fromStored({ ...record, parentId } as SessionEntry) : gap(id, parentId),
    );
    previous = id;
  }
  return [...entries.values()];
}

/** Holds a place in the chain of parents and says nothing to the model. */
function gap(id: string, parentId: string | null): SessionEntry {
  return {
    type: "custom",
    customType: "makelore.gap",
    id,
    parentId,
    timestamp: new Date().toISOString(),
  };
}

/** Only these kinds. Others, such as `custom_message`, would speak to the model unseen. */
function isUsable(entry: Fields): boolean {
  switch (entry.type) {
    case "message":
      return isRecord(entry.message) && isMessage(entry.message);
    case "compaction":
      return hasStrings(entry, "summary", "firstKeptEntryId", "timestamp");
    case "context_edit":
      return entry.replacement === null;
    // An extension's state. Pi sends none of it to the model.
    case "custom":
      return hasStrings(entry, "customType");
    case "model_change":
      return hasStrings(entry, "provider", "modelId");
    case "thinking_level_change":
      return hasStrings(entry, "thinkingLevel");
    default:
      return false;
  }
}

export function isMessage(message: Fields): boolean {
  const hasBlocks = Array.isArray(message.content) && message.content.every(isBlock);
  switch (message.role) {
    case "user":
      return hasBlocks || typeof message.content === "string";
    case "assistant":
      return hasBlocks && isRecord(message.usage);
    case "toolResult":
      return hasBlocks && hasStrings(message, "toolCallId");
    default:
      return false;
  }
}

export function isBlock(block: unknown): boolean {
  if (!isRecord(block)) return false;
  switch (block.type) {
    case "text":
      return hasStrings(block, "text");
    case "thinking":
      return hasStrings(block, "thinking");
    case "image":
      return hasStrings(block, "data", "mimeType");
    case "toolCall":
      return hasStrings(block, "id", "name") && block.arguments !== undefined;
    default:
      return false;
  }
}

function hasStrings(record: Fields, ...names: string[]): boolean {
  return names.every((name) => typeof record[name] === "string");
}
