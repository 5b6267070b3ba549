import type { ConversationRef } from "../../../host";
import { conversationAt } from "../conversation/visited";
import { focusComposer } from "./focus";

/** How a draft names a project file. */
export function mention(path: string): string {
  return /\s/.test(path) ? `@"${path}"` : `@${path}`;
}

/** Adds `text` to the end of a conversation's draft, set off by spaces. */
export function insertIntoDraft(at: ConversationRef, text: string): void {
  const { store, setDraft } = conversationAt(at);
  const { draft } = store.getState();
  setDraft(`${draft}${/\S$/.test(draft) ? " " : ""}${text.trim()} `);
  focusComposer();
}
