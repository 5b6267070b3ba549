import { useMutation } from "@tanstack/react-query";
import { Wrench } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, ErrorDetail, ErrorNotice, Notice, toast } from "../../../../design";
import {
  call,
  download,
  type Project,
  type ReleaseJob,
  saveFile,
  type Work,
} from "../../../../host";
import { useTellAgent } from "../../browser/useTellAgent";
import { OwnWorksDialog } from "../work/OwnWorksDialog";
import { submitted } from "./outcome";
import { Preflight } from "./Preflight";
import { Stages } from "./Stages";

type JobCardProps = { project: Project; job: ReleaseJob; work: Work | null; onRetry: () => void };

type Verb = "publish.cancel" | "publish.proceed" | "publish.dismiss";

export function JobCard({ project, job, work, onRetry }: JobCardProps): ReactNode {
  const projectId = project.id;
  const { status, error, repair } = job;
  const tellAgent = useTellAgent(project, undefined);
  const [freeing, setFreeing] = useState(false);
  const act = useMutation({
    mutationFn: (verb: Verb) => call(verb, { projectId }),
    onError: toast.error,
  });
  const save = useMutation({
    async mutationFn() {
      const page = new Blob([await download("publish.exported", { projectId })]);
      if (await saveFile(`${work?.title ?? project.name}.html`, page)) toast.success("作品已导出");
    },
    onError: toast.error,
  });

  function button(verb: Verb, label: string): ReactNode {
    const loading = act.isPending && act.variables === verb;
    return (
      <Button size="sm" loading={loading} onClick={() => act.mutate(verb)}>
        {label}
      </Button>
    );
  }

  function handOver(request: string): void {
    // The job holds the files as they were, and 仍然提交 would later send those.
    act.mutate(status === "waiting" ? "publish.cancel" : "publish.dismiss");
    tellAgent(request);
  }

  function headline(): ReactNode {
    switch (status) {
      case "running":
        return <Stages job={job} />;
      case "waiting":
        return <Notice tone="warning">预检发现了问题，还没有提交。这只是建议，由你决定。</Notice>;
      case "failed":
        return error && <ErrorNotice error={error} />;
      case "cancelled":
        return <Notice>已取消。</Notice>;
      case "done": {
        const text =
          job.goal === "export"
            ? "作品已经做成一个网页文件。保存后发给朋友，双击就能打开。"
            : submitted(job, work);
        return text && <Notice tone="success">{text}</Notice>;
      }
    }
  }

  const news = headline();
  if (!news) return null;
  const active = status === "running" || status === "waiting";
  return (
    <section aria-label="构建" className="relative flex flex-col gap-3 rounded-xl border p-4">
      {news}
      <Preflight projectId={projectId} job={job} />
      {job.notes.length > 0 && (
        <ul aria-label="说明" className="wrap-anywhere text-ink-muted text-sm">
          {[...new Set(job.notes)].map((note) => (
            <li key={note}>{note}</li>
          ))}
        </ul>
      )}
      <div className="flex items-start gap-2">
        <div className="min-w-0 flex-1">
          {status === "running" && (
            <p className="text-ink-muted text-sm">可以先去做别的，它会在后台继续。</p>
          )}
          {job.log && !error?.detail && <ErrorDetail detail={job.log} />}
        </div>
        {active ? button("publish.cancel", "取消") : button("publish.dismiss", "收起")}
        {status === "waiting" && button("publish.proceed", "仍然提交")}
        {error?.code === "overQuota" && (
          <Button size="sm" onClick={() => setFreeing(true)}>
            删除不用的作品
          </Button>
        )}
        {status === "failed" && (
          <Button size="sm" onClick={onRetry}>
            {error?.code === "conflict" ? "再提交一次" : "重试"}
          </Button>
        )}
        {repair && (
          <Button size="sm" variant="primary" icon={Wrench} onClick={() => handOver(repair)}>
            让智能体修复
          </Button>
        )}
        {status === "done" && job.goal === "export" && (
          <Button
            size="sm"
            variant="primary"
            loading={save.isPending}
            onClick={() => save.mutate()}
          >
            保存文件
          </Button>
        )}
      </div>
      {freeing && <OwnWorksDialog onClose={() => setFreeing(false)} />}
    </section>
  );
}
