import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import { Button, Dialog, Progress, toast, useCountdown } from "../../design";
import { call, type UpdateView, useStream } from "../../host";
import { useInstall } from "./useInstall";

const COUNTDOWN_MS = 10_000;

const postpone = () => call("updates.cancel", null);

type CountdownProps = { isPending: boolean; onInstall: () => void };

function Countdown({ isPending, onInstall }: CountdownProps): ReactNode {
  const [deadline] = useState(() => Date.now() + COUNTDOWN_MS);
  // Time stops at an answer, not when the host has heard it.
  const [isAnswered, setAnswered] = useState(false);
  const seconds = useCountdown(deadline);

  function now(): void {
    setAnswered(true);
    onInstall();
  }

  function later(): void {
    if (isPending) return;
    setAnswered(true);
    postpone().catch(toast.error);
  }

  const expire = useEffectEvent(() => isAnswered || now());
  useEffect(() => {
    if (seconds === 0) expire();
  }, [seconds]);

  return (
    <Dialog
      open
      onOpenChange={later}
      title="任务已结束，即将更新"
      footer={
        <>
          {/* It takes the focus, so that a key meant for the page restarts nothing. */}
          <Button autoFocus disabled={isPending} onClick={later}>
            稍后再说
          </Button>
          <Button variant="primary" loading={isPending} onClick={now}>
            立即更新
          </Button>
        </>
      }
    >
      <p role="timer" className="text-ink-soft tabular-nums">
        {seconds} 秒后 Makelore 会重启并安装新版本，草稿会先保存好。
      </p>
    </Dialog>
  );
}

/** An installation that fails would otherwise just close its dialog, far from the status. */
function useSetbackNews(view: UpdateView | undefined): void {
  const wasInstalling = useRef(false);
  useEffect(() => {
    const phase = view?.phase.type;
    if (view && wasInstalling.current && (phase === "ready" || phase === "failed"))
      toast.error({ code: "internal", message: view.status, detail: null });
    wasInstalling.current = phase === "installing";
  }, [view]);
}

/** Sees an update through on whatever page the user is: the countdown, and the installation. */
export function UpdateGuard(): ReactNode {
  const { data, error } = useStream("updates.watch", null);
  // Postponed first, so that declining the question leaves nothing due.
  const { start, isPending, question } = useInstall(postpone);
  // A dialog that nothing could close must not outlive the stream.
  const phase = error ? undefined : data?.phase.type;
  useSetbackNews(data);
  return (
    <>
      {phase === "due" && <Countdown isPending={isPending} onInstall={start} />}
      {phase === "installing" && (
        <Dialog
          open
          title="正在更新 Makelore"
          description="完成后会自动重新打开，请不要关机。系统可能会请你输入这台电脑的管理员密码。"
        >
          <Progress label="正在安装" value={null} />
        </Dialog>
      )}
      {question}
    </>
  );
}
