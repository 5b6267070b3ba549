// What has been typed for each agent. It lies over what the server has, so polling never touches
// it, and it outlasts the page, so switching agents or adding a key loses nothing.

import { create } from "zustand";
import { holdUnsaved, type RobotSettings } from "../../host";
import { onSignOut } from "../account";

export type Draft = {
  /** Only those that differ from what is saved. */
  settings: Partial<RobotSettings>;
  /** With the revision that the editing began from. */
  memory: { text: string; revision: number } | null;
  /** What is in the box of 试聊. */
  message: string;
};

const BLANK: Draft = { settings: {}, memory: null, message: "" };
const useDrafts = create<Record<string, Draft>>(() => ({}));
onSignOut(() => useDrafts.setState({}, true));

export function isUnsaved({ settings, memory }: Draft): boolean {
  return Object.keys(settings).length > 0 || memory !== null;
}

let release: (() => void) | undefined;
useDrafts.subscribe((drafts) => {
  release?.();
  release = Object.values(drafts).some(isUnsaved) ? holdUnsaved("机器人智能体的修改") : undefined;
});

export function useDraft<Part>(agentId: string, pick: (draft: Draft) => Part): Part {
  return useDrafts((drafts) => pick(drafts[agentId] ?? BLANK));
}

export function changeDraft(agentId: string, change: (draft: Draft) => Partial<Draft>): void {
  useDrafts.setState(({ [agentId]: draft = BLANK }) => ({
    [agentId]: { ...draft, ...change(draft) },
  }));
}

export function forgetDraft(agentId: string): void {
  changeDraft(agentId, () => BLANK);
}

/** Those of `edits` that `saved` does not have yet. */
export function differing(
  edits: Partial<RobotSettings>,
  saved: Partial<RobotSettings>,
): Partial<RobotSettings> {
  return Object.fromEntries(
    Object.entries(edits).filter(([key, value]) => value !== saved[key as keyof RobotSettings]),
  );
}
