import { useEffect, useEffectEvent } from "react";
import { onMac } from "../../../design";

/** Each is pressed with Command on a Mac, and with Control elsewhere. */
export const shortcuts = { palette: "K", files: "E", browser: "B" };

export function shortcutLabel(letter: string): string {
  return onMac ? `⌘${letter}` : `Ctrl ${letter}`;
}

export function ariaShortcut(letter: string): string {
  return `${onMac ? "Meta" : "Control"}+${letter}`;
}

/** Runs `action` on the shortcut, unless a dialog has the keyboard. */
export function useShortcut(letter: string, action: () => void): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const held = (onMac ? event.metaKey : event.ctrlKey) && !event.shiftKey && !event.altKey;
    if (!held || event.key.toUpperCase() !== letter) return;
    event.preventDefault();
    if (!event.repeat && !document.activeElement?.closest("[role$=dialog]")) action();
  });
  useEffect(() => {
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, []);
}
