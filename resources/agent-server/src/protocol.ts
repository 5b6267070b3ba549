// The contract with the host: one JSON object a line, on stdin and stdout. A channel is one
// conversation. Its messages are handled in order, and no channel waits for another.

import type { ThinkingLevel } from "@earendil-works/pi-agent-core";
import type { ThinkingLevelMap } from "@earendil-works/pi-ai";
import type { SessionEntry } from "@earendil-works/pi-coding-agent";

export interface Attachment {
  /** The file's name in `attachmentsDir`. */
  id: string;
  name: string;
  mime: string;
}

export interface UserInput {
  id: string;
  /** May be empty when there are attachments. */
  text: string;
  attachments: Attachment[];
}

/** Stored on each user message, as `makelore`. */
export type UserTag = Pick<UserInput, "id" | "attachments"> & {
  /** Set when it entered an answer under way, so the lack of a conclusion before it is no fault. */
  steers?: true;
  /** Set when an extension dealt with it. The model never gets it, and no answer is due. */
  command?: true;
};

export interface ToolSpec {
  name: string;
  description: string;
  /** JSON Schema. Arguments that break it are refused before the host sees them. */
  parameters: object;
}

export interface ModelSpec {
  provider: string;
  api: "openai-completions" | "anthropic-messages";
  /** Chat goes to `/chat/completions` or `/messages` below it. */
  baseUrl: string;
  /** Null for a local server that needs none. */
  apiKey: string | null;
  /** For the gateway, whose tokens are short-lived: each request begins with `needKey`. */
  keyFromHost: boolean;
  id: string;
  vision: boolean;
  reasoning: boolean;
  contextWindow: number;
  maxTokens: number;
  thinkingLevel: ThinkingLevel;
  thinkingLevelMap: ThinkingLevelMap;
  /** Pi's compatibility switches for `api`. */
  compat: Record<string, unknown>;
}

export interface ExtensionPackage {
  id: string;
  /** Its entry files, as absolute paths. */
  files: string[];
}

export interface BrokenPackage {
  extension: string;
  message: string;
}

export interface Question {
  kind: "select" | "confirm" | "input" | "editor";
  /** May have several lines. */
  title: string;
  options: string[];
  initial: string;
}

/** The chosen option, what the user wrote, or a boolean for `confirm`. Null cancels. */
export type DialogAnswer = string | boolean | null;

export interface Conversation {
  cwd: string;
  historyFile: string;
  attachmentsDir: string;
  systemPrompt: string;
  tools: ToolSpec[];
  model: ModelSpec;
  /** The HTTP proxy that reaches the model. It may hold a password, so it is not in the environment. */
  proxy: string | null;
  /** While one's code runs, the file named by `MAKELORE_CULPRIT_FILE` holds its id, else blanks. */
  extensions: ExtensionPackage[];
}

export interface ToolOutcome {
  text: string;
  isError: boolean;
  /** Stored, and kept from the model, except that `attachments` become images. */
  details: { attachments?: Attachment[]; [field: string]: unknown };
}

export type Command =
  /** Answered by `opened` or `failed`. */
  | ({ type: "open" } & Conversation)
  /** Answered by `accepted` and, whatever happens, by exactly one `settled`. */
  | { type: "prompt"; message: UserInput }
  /** Every steering message that still waits. Ignored when idle, forgotten at `settled`. */
  | { type: "steer"; messages: UserInput[] }
  | { type: "abort" }
  /** Answers `needKey`. With null the request goes out all the same, and its failure says why. */
  | { type: "key"; key: string | null }
  | ({ type: "toolResult"; callId: string } & ToolOutcome)
  | { type: "dialogResult"; dialogId: string; value: DialogAnswer }
  /** Aborts what is running. The history file may be opened again in the next line. */
  | { type: "close" };

export type Event =
  /** The session goes without the packages that failed to load. */
  | { type: "opened"; broken: BrokenPackage[] }
  | { type: "failed"; message: string }
  | { type: "accepted" }
  | { type: "needKey" }
  /** `error` is for a failure that no assistant entry reports. */
  | { type: "settled"; aborted: boolean; error: string | null }
  /** More of block `index` of the answer. A tool's `text` is a fragment of its JSON arguments. */
  | {
      type: "delta";
      index: number;
      kind: "text" | "thinking" | "tool";
      text: string;
      name?: string;
    }
  /** A message or compaction that has just been written to the history file. */
  | { type: "entry"; entry: SessionEntry }
  | { type: "toolCall"; callId: string; name: string; arguments: unknown }
  /** Answered by `toolResult`. An error is the call's result; otherwise the tool runs here. */
  | {
      type: "extensionCall";
      callId: string;
      extension: string;
      name: string;
      label: string;
      arguments: unknown;
    }
  /** Only during a prompt, perhaps before its message is stored. Answered by `dialogResult`. */
  | ({ type: "dialog"; dialogId: string; extension: string } & Question)
  /** Withdraws a dialog. None is left open at `settled`. */
  | { type: "dialogClosed"; dialogId: string }
  /** Only during a prompt. It is not stored. */
  | { type: "notice"; extension: string; text: string }
  | { type: "retry"; attempt: number; maxAttempts: number; delayMs: number }
  | { type: "compacting" }
  | { type: "compacted"; error: string | null };

export type HostMessage = Command & { channel: string };
export type ServerMessage = Event & { channel: string };
export type Emit = (event: Event) => void;
