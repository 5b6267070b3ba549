import { useMutation } from "@tanstack/react-query";
import { Clapperboard, FolderInput, History, ImagePlus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, formatSize, formatWhen, toast } from "../../../design";
import type { Asset } from "../../../host";
import { titleOf } from "./assets";
import { SendToCode } from "./SendToCode";
import { SaveButton, type Work } from "./saving";

/** Each changes the form. The viewer closes once one has resolved, and reports one that rejects. */
export type WorkActions = {
  useAsReference: (asset: Asset) => Promise<unknown>;
  /** Makes this picture the first frame of a video. */
  animate: (asset: Asset) => Promise<unknown>;
  restoreForm: (asset: Asset) => Promise<unknown>;
};

function factsOf({ width, height, mime, bytes, at, taskId }: Asset): [string, string][] {
  const size: [string, string][] = width && height ? [["尺寸", `${width} × ${height}`]] : [];
  return [
    ...size,
    ["文件", `${mime.replace(/.*\//, "").toUpperCase()} · ${formatSize(bytes)}`],
    [taskId === null ? "上传于" : "生成于", formatWhen(at * 1000)],
  ];
}

function stepsFor({ medium, taskId, firstFrameProblem }: Asset) {
  const steps = [
    {
      name: "useAsReference",
      icon: ImagePlus,
      label: "用作参考",
      hint: "以这张图为基础继续修改",
      offered: medium === "image",
      problem: null,
    },
    {
      name: "animate",
      icon: Clapperboard,
      label: "做成视频",
      hint: "让画面从这一帧动起来",
      offered: medium === "image",
      problem: firstFrameProblem,
    },
    {
      name: "restoreForm",
      icon: History,
      label: "恢复表单",
      hint: "换回生成它时的表单，锁定的不变",
      offered: taskId !== null,
      problem: null,
    },
  ] as const;
  return steps.filter(({ offered }) => offered);
}

type DetailsProps = Work & { actions: WorkActions; onDone: () => void };

/** What is known of a work, and what can be done with it. */
export function Details({ actions, onDone, ...work }: DetailsProps): ReactNode {
  const { asset } = work;
  const [sending, setSending] = useState(false);
  const act = useMutation({
    mutationFn: (name: keyof WorkActions) => actions[name](asset),
    onError: toast.error,
  });
  return (
    <aside className="flex w-64 shrink-0 flex-col gap-5 overflow-y-auto border-l p-5">
      <div>
        <h2 className="wrap-anywhere pr-7 font-semibold text-lg">{titleOf(asset)}</h2>
        <dl className="mt-3 flex flex-col gap-1 text-sm">
          {factsOf(asset).map(([term, value]) => (
            <div key={term} className="flex">
              <dt className="w-14 text-ink-muted">{term}</dt>
              <dd>{value}</dd>
            </div>
          ))}
        </dl>
      </div>
      <div className="flex flex-col gap-3.5 border-t pt-5">
        {stepsFor(asset).map(({ name, icon, label, hint, problem }) => (
          <div key={name} className="flex flex-col gap-1">
            <Button
              icon={icon}
              disabled={problem !== null}
              loading={act.isPending && act.variables === name}
              onClick={() => !act.isPending && act.mutate(name, { onSuccess: onDone })}
            >
              {label}
            </Button>
            <p className="text-center text-ink-muted text-xs">{problem ?? hint}</p>
          </div>
        ))}
      </div>
      <div className="mt-auto flex flex-col gap-2">
        <Button icon={FolderInput} onClick={() => setSending(true)}>
          发送到 Code 项目
        </Button>
        <SaveButton {...work} variant="primary" />
      </div>
      {sending && <SendToCode {...work} onClose={() => setSending(false)} />}
    </aside>
  );
}
