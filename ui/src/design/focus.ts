import { flushSync } from "react-dom";

/** Runs `reveal`, which makes a form show its problems, then moves to the first of them. */
export function focusInvalid(reveal: () => void): void {
  const form = document.activeElement?.closest("form") ?? document;
  flushSync(reveal);
  form.querySelector<HTMLElement>(":is(input, textarea)[aria-invalid=true]")?.focus();
}
