import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { FileDiff } from "lucide-react";
import { type ReactNode, useState } from "react";
import {
  Badge,
  DialogFrame,
  EmptyState,
  formatWhen,
  Loaded,
  Notice,
  Select,
} from "../../../design";
import { call, type TurnChanges } from "../../../host";
import { FileIcon } from "../../../source/FileIcon";
import { folderOf, nameOf } from "../../../source/names";
import { FileChangeView, type Subject } from "./FileChangeView";
import { LineCounts } from "./LineCounts";

const badges = {
  added: <Badge tone="brand">新建</Badge>,
  deleted: <Badge tone="warning">已删除</Badge>,
  modified: null,
};

function Turns({ turns, ...subject }: Subject & { turns: TurnChanges[] }): ReactNode {
  // Fixed on opening, so that a newer turn does not take the place of what is being read.
  const [turnId, setTurnId] = useState(turns[0]?.turnId);
  const [path, setPath] = useState<string>();
  const turn = turns.find((each) => each.turnId === turnId) ?? turns[0];
  if (!turn) {
    return (
      <EmptyState
        icon={FileDiff}
        title="还没有改动"
        description="智能体改过文件之后，可以在这里逐行查看。"
        className="flex-1"
      />
    );
  }
  const shown = turn.files.find((file) => file.path === path) ?? turn.files[0];

  return (
    <>
      <div className="flex w-80 shrink-0 flex-col border-r bg-surface">
        <Select
          aria-label="轮次"
          value={turn.turnId}
          onValueChange={setTurnId}
          options={turns.map((each) => ({
            value: each.turnId,
            label: each.title || "没有文字的消息",
            description: `${formatWhen(each.at)} · ${each.files.length} 个文件`,
          }))}
          className="m-2 shrink-0 text-sm"
        />
        {turn.incomplete && (
          <Notice tone="warning" className="mx-2 mb-2">
            项目太大，没能检查全部文件，可能还有别的改动。
          </Notice>
        )}
        <ul aria-label="改动的文件" className="min-h-0 flex-1 overflow-y-auto px-2 pb-2">
          {turn.files.map((file) => (
            <li key={file.path}>
              <button
                type="button"
                title={file.path}
                aria-current={file === shown}
                onClick={() => setPath(file.path)}
                className="flex h-8 w-full items-center gap-2 rounded-lg px-2 text-left text-sm -outline-offset-2 hover:bg-hover aria-[current=true]:bg-selected"
              >
                <FileIcon name={file.path} />
                <span className="flex-1 truncate">
                  {nameOf(file.path)}{" "}
                  <span className="text-ink-muted text-xs">{folderOf(file.path)}</span>
                </span>
                {badges[file.kind]}
                <LineCounts added={file.added} removed={file.removed} />
              </button>
            </li>
          ))}
        </ul>
      </div>
      {shown && (
        <FileChangeView
          key={`${turn.turnId}/${shown.path}`}
          {...subject}
          turnId={turn.turnId}
          file={shown}
        />
      )}
    </>
  );
}

function Content({ at, version }: Subject): ReactNode {
  const turns = useQuery({
    queryKey: ["changes.turns", at, version],
    queryFn: () => call("changes.turns", at),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  return <Loaded query={turns}>{(all) => <Turns at={at} version={version} turns={all} />}</Loaded>;
}

type ChangesDialogProps = Subject & { open: boolean; onOpenChange: (open: boolean) => void };

export function ChangesDialog({ open, onOpenChange, ...subject }: ChangesDialogProps): ReactNode {
  return (
    <DialogFrame
      open={open}
      onOpenChange={onOpenChange}
      title="文件改动"
      description="绿色的行是新写的，红色的行是删去的。"
      size="full"
      holdsForm={false}
    >
      <div className="flex min-h-0 flex-1 overflow-hidden rounded-b-2xl border-t">
        <Content {...subject} />
      </div>
    </DialogFrame>
  );
}
