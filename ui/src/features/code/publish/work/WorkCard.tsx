import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Badge, Button, ConfirmDialog, ErrorNotice, Notice } from "../../../../design";
import { call, type Publishing, type Work } from "../../../../host";
import { Cover } from "./Cover";
import { DeleteWork } from "./DeleteWork";
import { Link } from "./Link";
import { OwnWorksDialog } from "./OwnWorksDialog";
import { standingOf } from "./standing";
import { Verdict } from "./Verdict";
import { Versions } from "./Versions";

/** A null `version` withdraws. `expected` is what was live when the user was asked. */
type LiveChange = { version: number | null; expected: number | null };

function question({
  version,
}: LiveChange): Record<"title" | "description" | "confirmLabel", string> {
  return version === null
    ? {
        title: "撤回这个作品？",
        description: "链接会立即打不开。所有版本都还在，以后可以用同一个链接重新发布。",
        confirmLabel: "撤回",
      }
    : {
        title: `发布第 ${version} 版？`,
        description: `链接不变，打开后看到的是第 ${version} 版。其他版本和项目里的文件都不受影响。`,
        confirmLabel: "发布",
      };
}

type WorkCardProps = { projectId: string; work: Work; state: Publishing };

export function WorkCard({ projectId, work, state }: WorkCardProps): ReactNode {
  const { liveVersion, link, takenDown } = work;
  const { label, tone } = standingOf(work);
  const [asked, setAsked] = useState<LiveChange>();
  const [listing, setListing] = useState(false);
  const setLive = useMutation({
    mutationFn: (change: LiveChange) => call("publish.setLive", { workId: work.id, ...change }),
  });

  function ask(version: number | null): void {
    setLive.reset();
    setAsked({ version, expected: liveVersion });
  }

  return (
    <section aria-label="作品" className="divide-y rounded-xl border">
      <div className="flex flex-col gap-3 p-4">
        <div className="flex items-start gap-4">
          <Cover workId={work.id} className="w-32" />
          <div className="wrap-anywhere min-w-0 flex-1">
            <div className="flex items-center gap-2">
              <h3 className="font-medium">{work.title}</h3>
              <Badge tone={tone}>{label}</Badge>
            </div>
            <p title={work.summary} className="mt-0.5 line-clamp-2 text-ink-muted text-sm">
              {work.summary}
            </p>
          </div>
          {liveVersion !== null && (
            <Button size="sm" onClick={() => ask(null)}>
              撤回
            </Button>
          )}
        </div>
        {setLive.error && <ErrorNotice error={setLive.error} />}
        {takenDown !== null && (
          <Notice tone="warning">
            <p className="font-medium">作品被下架了。提交新版本并通过审核后，才能重新发布。</p>
            <p className="whitespace-pre-line">{takenDown}</p>
          </Notice>
        )}
        <Verdict projectId={projectId} work={work} />
        {liveVersion !== null && !link && !state.problem && (
          <Notice tone="warning">服务器还没有开放作品的链接，请告诉管理员。</Notice>
        )}
      </div>
      {liveVersion !== null && link && <Link link={link} state={state} />}
      {work.versions.length > 0 && <Versions work={work} onRestore={ask} />}
      <div className="flex justify-between p-1.5">
        <Button size="sm" variant="ghost" onClick={() => setListing(true)}>
          我提交过的作品
        </Button>
        <DeleteWork work={work} />
      </div>
      {listing && <OwnWorksDialog onClose={() => setListing(false)} />}
      {asked && (
        <ConfirmDialog
          open
          {...question(asked)}
          onOpenChange={() => setAsked(undefined)}
          // A refusal shows in the card, beside the state that the user must look at again.
          onConfirm={() => setLive.mutateAsync(asked).catch(() => undefined)}
        />
      )}
    </section>
  );
}
