import { useMutation } from "@tanstack/react-query";
import { Check, Mic, X } from "lucide-react";
import { type ComponentType, type ReactNode, useEffect, useEffectEvent } from "react";
import { Button, ErrorNotice, IconButton, Notice, Spinner } from "../../design";
import { call, type ErrorCode } from "../../host";
import { OpenServicesButton, useManagesServices } from "../services";
import { type Dictation, LEVELS_KEPT } from "./useDictation";

const LONGEST_SECONDS = 60;
const WARNING_SECONDS = 10;
const places = Array.from({ length: LEVELS_KEPT }, (_, index) => index - LEVELS_KEPT);

type VoiceProps = { dictation: Dictation };

export function MicrophoneButton({ dictation }: VoiceProps): ReactNode {
  const { missing } = dictation;
  const recheck = useMutation({ mutationFn: () => call("account.check", null) });

  function start(): void {
    // The caret stays in view where the words will go.
    dictation.focus();
    dictation.cancel();
    // The key may have been added since the server last said.
    if (missing) recheck.mutate(undefined, { onSettled: dictation.start });
    else dictation.start();
  }

  return <IconButton icon={Mic} label="语音输入" onClick={start} />;
}

function Listening({ levels, seconds }: { levels: number[]; seconds: number }): ReactNode {
  const whole = Math.floor(seconds);
  const left = LONGEST_SECONDS - whole;
  return (
    <>
      <meter aria-label="音量" value={levels.at(-1)} className="sr-only" />
      <div
        aria-hidden
        className="flex h-6 min-w-0 items-center justify-end gap-0.75 overflow-hidden"
      >
        {places.map((place) => (
          <span
            key={place}
            // Speech is far below full scale, and the root lifts it into view.
            style={{ height: `${Math.sqrt(levels.at(place) ?? 0) * 100}%` }}
            className="min-h-0.5 w-0.5 shrink-0 rounded-full bg-brand-mid"
          />
        ))}
      </div>
      <span role="timer" className="shrink-0 tabular-nums">
        {Math.floor(whole / 60)}:{String(whole % 60).padStart(2, "0")}
      </span>
      {left <= WARNING_SECONDS && <span className="shrink-0 text-warning">还能说 {left} 秒</span>}
    </>
  );
}

const statuses = { opening: "正在打开麦克风", listening: "正在听", transcribing: "正在转成文字" };

/** Takes the place of the composer's buttons while the microphone is in use. */
export function RecordingBar({ dictation }: VoiceProps): ReactNode {
  const { state } = dictation;

  function cancel(): void {
    dictation.cancel();
    dictation.focus();
  }

  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (event.key === "Escape" && !event.defaultPrevented) dictation.cancel();
  });
  useEffect(() => {
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, []);

  if (state.phase === "idle") return null;
  const listening = state.phase === "listening";
  return (
    <section
      aria-label="录音"
      className="relative flex h-12 items-center gap-2.5 pr-2 pl-4 text-ink-muted text-sm"
    >
      {listening ? (
        <span className="size-2 shrink-0 rounded-full bg-spark motion-safe:animate-pulse" />
      ) : (
        <Spinner />
      )}
      <span role="status" className="shrink-0">
        {statuses[state.phase]}
      </span>
      {listening && <Listening {...state} />}
      <Button
        size="sm"
        variant="ghost"
        className="ml-auto"
        aria-keyshortcuts="Escape"
        onClick={cancel}
      >
        取消
        <span aria-hidden className="font-normal text-ink-muted text-xs">
          Esc
        </span>
      </Button>
      <Button
        size="sm"
        variant="primary"
        icon={Check}
        disabled={!listening}
        onClick={dictation.finish}
      >
        说完了
      </Button>
    </section>
  );
}

type VoiceProblemProps = VoiceProps & { NextStep: ComponentType<{ code: ErrorCode }> };

/** Why the last recording gave no text. */
export function VoiceProblem({ dictation, NextStep }: VoiceProblemProps): ReactNode {
  const manages = useManagesServices();
  const { missing } = dictation;
  const error = dictation.state.phase === "idle" && dictation.state.error;
  if (!error) return null;

  function dismiss(): void {
    dictation.cancel();
    dictation.focus();
  }

  const action = (
    <>
      {missing && manages ? (
        <OpenServicesButton>去粘贴密钥</OpenServicesButton>
      ) : (
        <NextStep code={error.code} />
      )}
      <IconButton icon={X} label="关闭提示" size="sm" onClick={dismiss} />
    </>
  );
  // Something that was never set up is not a failure.
  return missing ? (
    <Notice action={action}>{error.message}</Notice>
  ) : (
    <ErrorNotice error={error} action={action} />
  );
}
