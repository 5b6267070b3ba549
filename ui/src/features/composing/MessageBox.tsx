import { ArrowUp } from "lucide-react";
import type { ClipboardEvent, ReactNode } from "react";
import { IconButton, TextArea } from "../../design";
import { NextStep } from "../services";
import type { Dictation } from "./useDictation";
import { MicrophoneButton, RecordingBar, VoiceProblem } from "./Voice";

/** Goes on from the end of what is there. */
export function focusAtEnd(id: string): void {
  const field = document.getElementById(id);
  if (!(field instanceof HTMLTextAreaElement) || field === document.activeElement) return;
  field.focus();
  field.setSelectionRange(field.value.length, field.value.length);
}

export type MessageBoxProps = {
  id: string;
  dictation: Dictation;
  /** In characters. */
  longest: number;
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

/** Where the user talks to an agent, by keyboard or by voice. */
export function MessageBox({
  dictation,
  longest,
  busy,
  onSend,
  tools,
  stop,
  ...text
}: MessageBoxProps): ReactNode {
  const dictating = dictation.state.phase !== "idle";
  const excess = [...text.value.trim()].length - longest;
  const ready = !busy && excess <= 0 && text.value.trim() !== "";

  function send(): void {
    // Enter ends what is being said.
    if (dictating) dictation.finish();
    else if (ready) onSend();
    focusAtEnd(text.id);
  }

  return (
    <>
      <VoiceProblem dictation={dictation} NextStep={NextStep} />
      <div className="rounded-2xl border border-line-strong bg-canvas text-left shadow-raised transition-colors has-[textarea:focus]:border-brand-mid">
        <TextArea
          {...text}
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
