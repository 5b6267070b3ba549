import type { ReactNode } from "react";
import { Button, formatWhen } from "../../design";
import { VersionBadge, workKindNames } from "../../review";
import type { Work } from "../contract";
import { Lines } from "../parts/Lines";
import { OwnerCell } from "../parts/scope";
import { Cell, RowButton } from "../parts/Table";
import { Cover } from "./Cover";

function describeLink({ liveVersion, takenDown, versions }: Work): string {
  if (liveVersion !== null) return `第 ${liveVersion} 版在线`;
  return takenDown || versions.some(({ status }) => status === "approved") ? "已撤下" : "未发布";
}

export function WorkRow({ work, onOpen }: { work: Work; onOpen: () => void }): ReactNode {
  const [newest] = work.versions;
  const act = newest?.status === "pending" ? "审核" : "查看";
  return (
    <tr className="hover:bg-surface">
      <Cell>
        <div className="flex items-center gap-3 py-0.5">
          <Cover workId={work.id} className="h-10 w-16 rounded-md" />
          <Lines note={`${workKindNames[work.kind]} · ${work.summary}`}>
            <RowButton onClick={onOpen}>{work.title}</RowButton>
          </Lines>
        </div>
      </Cell>
      <OwnerCell of={{ userId: work.authorId, userName: work.authorName }} />
      <Cell soft>
        {newest ? (
          <span className="flex items-center gap-2">
            第 {newest.number} 版<VersionBadge work={work} version={newest} />
          </span>
        ) : (
          "还没有上传"
        )}
      </Cell>
      <Cell soft>{describeLink(work)}</Cell>
      <Cell soft>{formatWhen((newest?.submittedAt ?? work.createdAt) * 1000)}</Cell>
      <Cell className="text-right">
        <Button
          size="sm"
          aria-label={`${act}${work.title}`}
          className="align-middle"
          onClick={onOpen}
        >
          {act}
        </Button>
      </Cell>
    </tr>
  );
}
