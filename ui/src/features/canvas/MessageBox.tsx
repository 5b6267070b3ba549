import { ArrowUp } from "lucide-react";
import { type ClipboardEvent, type ReactNode, useEffect } from "react";
import { IconButton, TextArea } from "../../design";
import {
  MicrophoneButton,
  RecordingBar,
  typeAtCaret,
  useDictation,
  VoiceProblem,
} from "../composing";
import { NextStep, useMissing } from "./abilities";

const ID = "canvas-message";
const LONGEST = 4000;

/** Goes on from the end of what is there. */
export function focusMessage(): void {
  const field = document.getElementById(ID);
  if (!(field instanceof HTMLTextAreaElement) || field === document.activeElement) return;
  field.focus();
  field.setSelectionRange(field.value.length, field.value.length);
}

type MessageBoxProps = {
  value: string;
  onValueChange: (value: string) => void;
  placeholder: string;
  /** While it is set, text can be written but not sent. */
  busy: boolean;
  onSend: () => void;
  onPaste?: (event: ClipboardEvent) => void;
  minRows?: number;
  /** What goes at the left of the buttons. */
  tools?: ReactNode;
  /** Takes the place of the send button. */
  stop?: ReactNode;
};

/** Where the user talks to the design agent, by keyboard or by voice. */
export function MessageBox({ busy, onSend, tools, stop, ...text }: MessageBoxProps): ReactNode {
  const dictation = useDictation("canvas", (words) => typeAtCaret(ID, words, text.onValueChange), {
    focus: () => document.getElementById(ID)?.focus(),
    missing: useMissing("transcription") !== undefined,
  });
  const dictating = dictation.state.phase !== "idle";
  const excess = [...text.value.trim()].length - LONGEST;
  const ready = !busy && excess <= 0 && text.value.trim() !== "";
  useEffect(focusMessage, []);

  function send(): void {
    // Enter ends what is being said. The user reads the words before they are sent.
    if (dictating) dictation.finish();
    else if (ready) onSend();
    focusMessage();
  }

  return (
    <>
      <VoiceProblem dictation={dictation} NextStep={NextStep} />
      <div className="rounded-2xl border border-line-strong bg-canvas text-left shadow-raised transition-colors has-[textarea:focus]:border-brand-mid">
        <TextArea
          {...text}
          id={ID}
          aria-label="消息"
          bare
          maxRows={7}
          onSubmit={send}
          className="px-4 pt-3.5"
        />
        {dictating && <RecordingBar dictation={dictation} />}
        <div hidden={dictating} className="flex items-center gap-1.5 p-2">
          <div className="flex min-w-0 flex-1 items-center gap-1.5">{tools}</div>
          {excess > 0 && (
            <span role="alert" className="text-danger text-xs">
              太长了，请删掉 {excess} 个字
            </span>
          )}
          <MicrophoneButton dictation={dictation} />
          {stop || (
            <IconButton
              icon={ArrowUp}
              label="发送"
              variant="primary"
              disabled={!ready}
              onClick={send}
            />
          )}
        </div>
      </div>
    </>
  );
}
