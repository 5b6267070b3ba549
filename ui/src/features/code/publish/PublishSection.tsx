import { Download, Rocket } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { Button, ErrorNotice, LoadFailed, Loading, Notice, Section, toast } from "../../../design";
import { call, type Project, type Publishing, useStream } from "../../../host";
import { JobCard } from "./job/JobCard";
import { Outline } from "./Outline";
import { useRelease } from "./useRelease";
import { WorkCard } from "./work/WorkCard";

const TITLE = "发布";

function Publish({ project, state }: { project: Project; state: Publishing }): ReactNode {
  const { isVite, loading, problem, work, job } = state;
  const release = useRelease(project, state);
  const running = job?.status === "running" ? job.goal : release.starting;
  const blocked = !isVite || job?.status === "waiting";
  // Until the server has answered, nobody knows whether this would be the first submission.
  const unknown = loading || (problem !== null && !work);

  // The news is below the fold. What was there when the page opened is not news.
  const news = useRef<HTMLDivElement>(null);
  const step = job && `${job.id} ${job.status} ${work?.versions[0]?.number}`;
  const shownStep = useRef(step);
  useEffect(() => {
    if (step && shownStep.current !== step) news.current?.scrollIntoView();
    shownStep.current = step;
  }, [step]);

  return (
    <Section
      title={TITLE}
      description="审核通过后，作品就有了自己的链接。也可以导出成一个文件发给朋友。"
      action={
        <div className="flex gap-2">
          <Button
            icon={Download}
            disabled={blocked || running === "submit"}
            loading={running === "export"}
            onClick={() => release.begin("export")}
          >
            导出
          </Button>
          <Button
            variant="primary"
            icon={Rocket}
            disabled={blocked || unknown || running === "export"}
            loading={running === "submit"}
            onClick={() => release.begin("submit")}
          >
            一键提交审核
          </Button>
        </div>
      }
    >
      {!isVite && (
        <Notice tone="warning">
          找不到 index.html，或者 package.json 里没有 vite，所以不能构建。请让智能体把它恢复成 Vite
          项目。
        </Notice>
      )}
      {problem && (
        <LoadFailed
          error={problem}
          onRetry={() => call("publish.refresh", { projectId: project.id }).catch(toast.error)}
        />
      )}
      {release.error && <ErrorNotice error={release.error} />}
      <div ref={news} className="scroll-mt-20 empty:hidden">
        {job && (
          <JobCard
            key={job.id}
            project={project}
            job={job}
            work={work}
            onRetry={() => release.begin(job.goal)}
          />
        )}
      </div>
      {loading && <Loading label="正在查看作品" />}
      {!unknown && !work && !job && <Outline />}
      {work && <WorkCard key={work.id} projectId={project.id} work={work} state={state} />}
      {release.dialogs}
    </Section>
  );
}

/** A job is the host's, so it goes on while this is not shown. */
export default function PublishSection({ project }: { project: Project }): ReactNode {
  const { data, error, retry } = useStream("publish.watch", { projectId: project.id });
  return (
    <div className="flex flex-col gap-3">
      {data ? (
        <Publish project={project} state={data} />
      ) : (
        <Section title={TITLE}>{!error && <Loading />}</Section>
      )}
      {error && <LoadFailed error={error} onRetry={retry} />}
    </div>
  );
}
