import { type ReactNode, useEffect } from "react";
import {
  MessageBox as Box,
  focusAtEnd,
  type MessageBoxProps,
  typeAtCaret,
  useDictation,
} from "../composing";
import { useMissing } from "../services";

const ID = "canvas-message";
const LONGEST = 4000;

export function focusMessage(): void {
  focusAtEnd(ID);
}

/** Where the user talks to the design agent. Spoken words can be read before they are sent. */
export function MessageBox(box: Omit<MessageBoxProps, "id" | "dictation" | "longest">): ReactNode {
  const dictation = useDictation("canvas", (words) => typeAtCaret(ID, words, box.onValueChange), {
    focus: () => document.getElementById(ID)?.focus(),
    missing: useMissing("transcription") !== undefined,
  });
  useEffect(focusMessage, []);
  return <Box {...box} id={ID} longest={LONGEST} dictation={dictation} />;
}
