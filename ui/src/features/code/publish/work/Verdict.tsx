import { type ReactNode, useState } from "react";
import { Button, Notice, toast } from "../../../../design";
import { call, type Work } from "../../../../host";
import { ReviewDialog } from "./ReviewDialog";

/** Where the newest version's review stands, unless it has passed. */
export function Verdict({ projectId, work }: { projectId: string; work: Work }): ReactNode {
  const [reviewing, setReviewing] = useState<number>();
  const [newest] = work.versions;

  function onReviewed(): void {
    setReviewing(undefined);
    // What the job had to say about this version is over.
    call("publish.dismiss", { projectId }).catch(toast.error);
  }

  return (
    <>
      {!newest && <Notice>资料已经保存，但还没有传上来任何版本。请再提交一次。</Notice>}
      {newest?.status === "pending" &&
        (work.canReview ? (
          <Notice
            action={
              <Button size="sm" variant="primary" onClick={() => setReviewing(newest.number)}>
                开始审核
              </Button>
            }
          >
            第 {newest.number} 版由你自己审核，通过后立即发布。
          </Notice>
        ) : (
          <Notice>第 {newest.number} 版在等老师审核，结果会显示在这里。</Notice>
        ))}
      {newest?.status === "rejected" && (
        <Notice tone="warning">
          <p className="font-medium">
            第 {newest.number} 版被{newest.reviewedBy}退回了，改好后可以再提交。
          </p>
          <p className="whitespace-pre-line">{newest.reason}</p>
        </Notice>
      )}
      {reviewing !== undefined && (
        <ReviewDialog
          work={work}
          number={reviewing}
          onReviewed={onReviewed}
          onClose={() => setReviewing(undefined)}
        />
      )}
    </>
  );
}
