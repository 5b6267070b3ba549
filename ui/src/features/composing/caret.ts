import { flushSync } from "react-dom";

/** Puts `text` at the caret of the text area with this id, in place of any selection. */
export function typeAtCaret(id: string, text: string, setValue: (value: string) => void): void {
  const field = document.getElementById(id);
  if (!(field instanceof HTMLTextAreaElement)) return;
  const before = field.value.slice(0, field.selectionStart) + text;
  flushSync(() => setValue(before + field.value.slice(field.selectionEnd)));
  field.focus();
  field.setSelectionRange(before.length, before.length);
}
