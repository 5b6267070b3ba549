import { RotateCcw, Square, Volume2, VolumeX } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { useStore } from "zustand";
import { Button, IconButton, toast } from "../../../design";
import type { RobotAgent } from "../../../host";
import { type DictationState, focusAtEnd, MessageBox } from "../../composing";
import { Points, Trouble, useMissing } from "../../services";
import { LONGEST } from "../agents";
import { changeDraft, useDraft } from "../drafts";
import { Face } from "../Face";
import { createSpeaker } from "../speaker";
import { Subtitles } from "./Subtitles";
import { createTrial, type TrialState } from "./trial";

const ID = "robot-message";

const statuses = {
  idle: "等你开口",
  opening: "准备听你说",
  listening: "在听你说",
  thinking: "正在想",
  speaking: "正在说",
};

function recordingOf({ phase, levels, seconds, failure }: TrialState): DictationState {
  if (phase === "opening") return { phase };
  if (phase === "listening") return { phase, levels, seconds };
  return { phase: "idle", error: failure?.ofMicrophone ? failure.error : null };
}

export function TrialPanel({ agent }: { agent: RobotAgent }): ReactNode {
  const [trial] = useState(() => createTrial(agent.id, createSpeaker()));
  const state = useStore(trial.store);
  const { phase, exchanges, emotion, muted, failure } = state;
  const message = useDraft(agent.id, (draft) => draft.message);
  const deaf = useMissing("transcription") !== undefined;
  // Nobody is left to tell if the memory could not be brought up to date.
  useEffect(() => () => void trial.end().catch(() => {}), [trial]);

  const type = (text: string) => changeDraft(agent.id, () => ({ message: text }));

  function send(): void {
    type("");
    trial.say(message.trim(), () =>
      changeDraft(agent.id, (now) => ({ message: message + now.message })),
    );
  }

  return (
    <aside aria-label="试聊" className="flex w-80 shrink-0 flex-col border-l bg-surface xl:w-92">
      <header className="flex h-14 shrink-0 items-center gap-1 pr-3 pl-4">
        <h2 className="flex-1 font-semibold">试聊</h2>
        {exchanges.length > 0 && (
          <Button
            size="sm"
            variant="ghost"
            icon={RotateCcw}
            onClick={() => trial.end().catch(toast.error)}
          >
            结束试聊
          </Button>
        )}
        <IconButton
          icon={muted ? VolumeX : Volume2}
          label={muted ? "取消静音" : "静音"}
          onClick={() => trial.mute(!muted)}
        />
      </header>
      <Face
        emotion={phase === "thinking" ? "thinking" : emotion}
        speaking={phase === "speaking"}
        attentive={phase !== "idle"}
        className="mx-auto -mt-2 w-36"
      />
      <p role="status" className="py-1.5 text-center text-ink-muted text-xs">
        {statuses[phase]}
      </p>
      <Subtitles exchanges={exchanges} speaking={phase === "speaking"} />
      <div className="flex flex-col gap-2 p-3 pt-1">
        {failure && !failure.ofMicrophone && <Trouble problem={failure.error} />}
        <MessageBox
          id={ID}
          longest={LONGEST.message}
          minRows={1}
          placeholder="对它说点什么"
          value={message}
          onValueChange={type}
          busy={false}
          onSend={send}
          dictation={{
            state: recordingOf(state),
            missing: deaf,
            start: () => trial.say(null),
            finish: trial.finishRecording,
            cancel: trial.interrupt,
            focus: () => focusAtEnd(ID),
          }}
          tools={
            phase === "thinking" || phase === "speaking" ? (
              <Button size="sm" icon={Square} onClick={trial.interrupt}>
                打断
              </Button>
            ) : (
              <Points busy={phase !== "idle"} />
            )
          }
        />
      </div>
    </aside>
  );
}
