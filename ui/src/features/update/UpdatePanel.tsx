import { useMutation } from "@tanstack/react-query";
import { clsx } from "clsx";
import type { ReactNode } from "react";
import { Button, formatSize, Progress, Rows, toast } from "../../design";
import { call, type UpdatePhase, type UpdateView } from "../../host";
import { useInstall } from "./useInstall";

type Step = "check" | "download" | "install" | "cancel";

/** Without a step, the host is busy with the last one. */
const NEXT: Record<UpdatePhase["type"], { label: string; step?: Step }> = {
  unavailable: { label: "检查更新", step: "check" },
  idle: { label: "检查更新", step: "check" },
  checking: { label: "检查更新" },
  upToDate: { label: "检查更新", step: "check" },
  failed: { label: "重试", step: "check" },
  available: { label: "下载更新", step: "download" },
  downloading: { label: "取消下载", step: "cancel" },
  ready: { label: "重启并更新", step: "install" },
  waiting: { label: "暂不更新", step: "cancel" },
  due: { label: "暂不更新", step: "cancel" },
  installing: { label: "重启并更新" },
};

/** One button through all phases, so that it keeps the keyboard's focus. */
function NextStep({ phase }: { phase: UpdatePhase }): ReactNode {
  const { label, step } = NEXT[phase.type];
  const install = useInstall();
  const command = useMutation({
    mutationFn: (name: Exclude<Step, "install">) => call(`updates.${name}`, null),
    onError: toast.error,
  });
  return (
    <>
      <Button
        variant={step === "download" || step === "install" ? "primary" : "secondary"}
        loading={!step || install.isPending || command.isPending}
        onClick={() => (step === "install" ? install.start() : step && command.mutate(step))}
      >
        {label}
      </Button>
      {install.question}
    </>
  );
}

function Offer({ version, notes, bytes }: NonNullable<UpdateView["offer"]>): ReactNode {
  return (
    <li className="flex flex-col gap-1.5 px-4 py-3">
      <div className="flex items-baseline justify-between gap-4">
        <h3 className="wrap-anywhere font-medium">Makelore {version}</h3>
        <span className="shrink-0 text-ink-muted text-sm tabular-nums">{formatSize(bytes)}</span>
      </div>
      {notes && <p className="wrap-anywhere whitespace-pre-wrap text-ink-soft text-sm">{notes}</p>}
    </li>
  );
}

export function UpdatePanel({ status, phase, offer }: UpdateView): ReactNode {
  return (
    <Rows>
      <li className="flex flex-col gap-3 px-4 py-3">
        <div className="flex items-center gap-6">
          <p
            role="status"
            className={clsx("wrap-anywhere flex-1", phase.type === "failed" && "text-danger")}
          >
            {status}
          </p>
          <NextStep phase={phase} />
        </div>
        {phase.type === "downloading" && (
          <Progress
            label="下载进度"
            value={phase.total > 0 ? phase.done / phase.total : null}
            detail={`${formatSize(phase.done)} / ${formatSize(phase.total)}`}
          />
        )}
      </li>
      {offer && <Offer {...offer} />}
    </Rows>
  );
}
