import { clsx } from "clsx";
import { Circle, CircleCheck } from "lucide-react";
import type { ReactNode } from "react";
import { Spinner } from "../../../../design";
import type { ReleaseGoal, ReleaseJob, ReleaseStage } from "../../../../host";

const names: Record<ReleaseStage, string> = {
  snapshot: "整理文件",
  install: "准备依赖",
  build: "构建",
  pack: "打包",
  preflight: "预检",
  upload: "上传",
};

const building: ReleaseStage[] = ["snapshot", "install", "build", "pack"];
const stagesOf: Record<ReleaseGoal, ReleaseStage[]> = {
  export: building,
  submit: [...building, "preflight", "upload"],
};

export function Stages({ job }: { job: ReleaseJob }): ReactNode {
  const stages = stagesOf[job.goal];
  const current = stages.indexOf(job.stage);
  return (
    <>
      <ol aria-label="进度" className="flex flex-wrap gap-x-5 gap-y-1 text-sm">
        {stages.map((stage, index) => (
          <li
            key={stage}
            aria-current={index === current ? "step" : undefined}
            className={clsx(
              "flex items-center gap-1.5",
              index === current ? "font-medium text-brand" : "text-ink-muted",
            )}
          >
            {index < current && <CircleCheck className="text-success" />}
            {index === current && <Spinner />}
            {index > current && <Circle className="text-line-strong" />}
            {names[stage]}
          </li>
        ))}
      </ol>
      <p role="status" className="sr-only">
        正在{names[job.stage]}
      </p>
    </>
  );
}
