import { flushSync } from "react-dom";
import type { ConversationRef } from "../../../host";
import { typeAtCaret } from "../../composing";
import { conversationAt } from "../conversation/visited";
import { COMPOSER_ID, focusComposer } from "./focus";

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

/** Adds `text` to the end of a conversation's draft as a paragraph, with the caret after it. */
export function appendParagraph(at: ConversationRef, text: string): void {
  const { store, setDraft } = conversationAt(at);
  const draft = [store.getState().draft.trimEnd(), text].filter(Boolean).join("\n\n");
  flushSync(() => setDraft(draft));
  const field = document.getElementById(COMPOSER_ID);
  if (!(field instanceof HTMLTextAreaElement)) return;
  field.focus();
  field.setSelectionRange(draft.length, draft.length);
  field.scrollTop = field.scrollHeight;
}

/** Puts `text` at the caret of the composer that shows this conversation, in place of any selection. */
export function insertAtCaret(at: ConversationRef, text: string): void {
  typeAtCaret(COMPOSER_ID, text, conversationAt(at).setDraft);
}
