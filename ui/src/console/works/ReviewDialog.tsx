import { useQuery } from "@tanstack/react-query";
import { PackageOpen } from "lucide-react";
import { type ReactNode, type RefObject, useState } from "react";
import { Button, DialogFrame, EmptyState, LoadFailed, Notice } from "../../design";
import { worksApi } from "../client";
import type { Work } from "../contract";
import { Acts } from "./Acts";
import { Details } from "./Details";
import { VersionView } from "./VersionView";

type ReviewProps = { opened: Work; onOpen: (work: Work | null) => void };

function Review({ opened, onOpen }: ReviewProps): ReactNode {
  const query = useQuery({
    queryKey: ["work", opened.id],
    queryFn: () => worksApi.read(opened.id),
    initialData: opened,
    gcTime: 0,
  });
  const work = query.data;
  // Fixed on opening: a verdict must never go to a version that came while another was being read.
  const [number, setNumber] = useState(opened.versions[0]?.number);
  const [race, setRace] = useState<string | null>(null);
  const version = work.versions.find((each) => each.number === number);
  const [newest] = work.versions;

  function choose(next: number): void {
    setNumber(next);
    setRace(null);
  }

  if (query.error?.code === "notFound") {
    return (
      <EmptyState
        icon={PackageOpen}
        title="这个作品已经不在了"
        description="它刚刚被删除，或者作者已经不在你的班级里。"
        action={<Button onClick={() => onOpen(null)}>回到列表</Button>}
        className="flex-1"
      />
    );
  }
  const hasNewer = newest?.status === "pending" && newest !== version;
  return (
    <>
      {query.error && (
        <LoadFailed error={query.error} onRetry={query.refetch} className="mx-6 mb-3" />
      )}
      {(race || hasNewer) && (
        <Notice
          tone={race ? "warning" : "info"}
          className="mx-6 mb-3"
          action={
            hasNewer && (
              <Button size="sm" onClick={() => choose(newest.number)}>
                查看第 {newest.number} 版
              </Button>
            )
          }
        >
          {race}
          {hasNewer && "有更新的版本在等待审核。"}
        </Notice>
      )}
      <div className="flex min-h-0 flex-1 basis-0 border-t">
        {version ? (
          <VersionView workId={work.id} version={version} />
        ) : (
          <EmptyState
            icon={PackageOpen}
            title="没有可以查看的版本"
            description={newest ? "请在右边选择一个版本。" : "作者还没有传完。请让作者再提交一次。"}
            className="flex-1"
          />
        )}
        <Details work={work} chosen={version} onChoose={choose} />
      </div>
      <Acts work={work} version={version} onRace={setRace} onOpen={onOpen} />
    </>
  );
}

type ReviewDialogProps = Pick<ReviewProps, "onOpen"> & {
  opened: Work | null;
  /** A verdict takes the work's row out of the waiting list. */
  fallbackFocus: RefObject<HTMLElement | null>;
};

export function ReviewDialog({ opened, onOpen, fallbackFocus }: ReviewDialogProps): ReactNode {
  if (!opened) return null;
  return (
    // A click that misses a game's button must not close it.
    <DialogFrame
      open
      holdsForm
      size="full"
      title={opened.title}
      fallbackFocus={fallbackFocus}
      onOpenChange={() => onOpen(null)}
    >
      <Review key={opened.id} opened={opened} onOpen={onOpen} />
    </DialogFrame>
  );
}
