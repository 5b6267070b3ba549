import { type CompositionEvent, type KeyboardEvent, useRef } from "react";

/** The `keyCode` of a key press that an input method has handled. */
const IME_KEY_CODE = 229;

/** How far from the end of a composition WebKit may report the key that ended it. */
const ECHO_MS = 500;

type CompositionGuard = {
  onCompositionEndCapture: (event: CompositionEvent) => void;
  onKeyDownCapture: (event: KeyboardEvent) => void;
};

/**
 * Props for a text field that hide an input method's keys from the rest of the page, so that the
 * Enter or Esc which ends a composition never submits a form or closes a dialog.
 *
 * Chromium marks that key `isComposing`. WebKit ends the composition first and then sends the key
 * with code 229. Some input methods put that code on real presses too, so only one is dropped.
 */
export function useCompositionGuard(): CompositionGuard {
  const endedAt = useRef(Number.NEGATIVE_INFINITY);
  return {
    onCompositionEndCapture(event) {
      endedAt.current = event.timeStamp;
    },
    onKeyDownCapture(event) {
      // The key's timestamp can be earlier than that of the event it caused.
      const justEnded = Math.abs(event.timeStamp - endedAt.current) < ECHO_MS;
      endedAt.current = Number.NEGATIVE_INFINITY;
      if (event.nativeEvent.isComposing || (justEnded && event.keyCode === IME_KEY_CODE)) {
        event.stopPropagation();
        if (event.key === "Enter") event.preventDefault();
      }
    },
  };
}
