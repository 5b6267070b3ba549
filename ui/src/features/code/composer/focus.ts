export const COMPOSER_ID = "code-composer";

/** For buttons that vanish when pressed, which would otherwise drop the keyboard focus. */
export function focusComposer(): void {
  document.getElementById(COMPOSER_ID)?.focus();
}
