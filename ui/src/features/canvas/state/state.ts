import type { StoreApi } from "zustand";
import type {
  DesignEdit,
  DesignEffects,
  DesignField,
  FreshQuote,
  HostError,
  Workspace,
} from "../../../host";

/** Text in a field that has not been committed. For a list it is the item being added. */
type Typed = { text: string; baseVersion: number };

export type QueuedEdit = {
  operationId: string;
  baseVersion: number;
  edits: DesignEdit[];
  /** Once it has gone out, it is only ever repeated exactly. */
  sent?: true;
  onDone?: (effects: DesignEffects) => void;
  onRefused?: () => void;
};

/** `unknown` holds why nobody knows whether the server has it. */
type Uncertain = { unknown: HostError | null };

export type Outgoing = Uncertain & { operationId: string; text: string };
export type Uploading = Uncertain & { assetId: string; file: File };

/** `deadline` is by this computer's clock. */
export type Quoted = { quote: FreshQuote; deadline: number };

export type Order =
  | { phase: "idle"; error: HostError | null }
  | { phase: "quoting" }
  | ({ phase: "quoted"; error: HostError | null } & Quoted)
  | ({ phase: "confirming" } & Quoted & Uncertain);

export type StudioState = {
  workspace: Workspace | null;
  /** All of the running answer so far. */
  reply: { runId: string; text: string } | null;
  offline: HostError | null;
  /** Why the workspace is no longer followed. */
  failure: HostError | null;

  typed: Partial<Record<DesignField, Typed>>;
  queue: QueuedEdit[];
  /** Why the outcome of the queue's first edit is unknown. The rest wait behind it. */
  stalled: HostError | null;
  editError: HostError | null;
  uploading: Uploading | null;

  draft: string;
  outgoing: Outgoing | null;
  sayError: HostError | null;

  order: Order;
};

export type Store = StoreApi<StudioState>;

export const NO_ORDER: Order = { phase: "idle", error: null };

export const initialState: StudioState = {
  workspace: null,
  reply: null,
  offline: null,
  failure: null,
  typed: {},
  queue: [],
  stalled: null,
  editError: null,
  uploading: null,
  draft: "",
  outgoing: null,
  sayError: null,
  order: NO_ORDER,
};

/** Any other failure is a refusal, after which the server is known not to have done it. */
export function isUnknown({ code }: HostError): boolean {
  return code === "unreachable";
}

export function paragraphs(...texts: (string | undefined)[]): string {
  return texts.filter((text) => text?.trim()).join("\n\n");
}
