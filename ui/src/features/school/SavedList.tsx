import { useQueryClient } from "@tanstack/react-query";
import { Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import {
  Badge,
  Button,
  ConfirmDialog,
  formatSize,
  formatWhen,
  IconButton,
  Rows,
  RowText,
} from "../../design";
import { call, type SavedProject } from "../../host";
import { type Kept, lockerQuery } from "./useLocker";

const badges: Record<Kept["state"], ReactNode> = {
  absent: null,
  same: <Badge tone="success">已是最新</Badge>,
  changedHere: <Badge tone="warning">这台电脑上有新改动</Badge>,
  newerAtSchool: <Badge tone="brand">比这台电脑上的新</Badge>,
  bothChanged: <Badge tone="warning">两边都有改动</Badge>,
};

type Restore = (saved: SavedProject) => void;

function SavedRow({ saved, state, onRestore }: Kept & { onRestore?: Restore }): ReactNode {
  const queries = useQueryClient();
  const [deleting, setDeleting] = useState(false);
  const onlyCopy = state !== "same" && state !== "changedHere";

  async function remove(): Promise<void> {
    await call("school.delete", { savedId: saved.id });
    await queries.invalidateQueries(lockerQuery);
  }

  return (
    <li aria-label={saved.name} className="flex items-center gap-2 py-2.5 pr-2 pl-4">
      <RowText
        label={
          <span className="flex items-center gap-2">
            {saved.name}
            {badges[state]}
          </span>
        }
        description={`${formatWhen(saved.savedAt * 1000)} 保存 · ${formatSize(saved.bytes)}`}
      />
      {onRestore && (
        <Button size="sm" onClick={() => onRestore(saved)}>
          恢复
        </Button>
      )}
      <IconButton icon={Trash2} size="sm" label="从学校删除" onClick={() => setDeleting(true)} />
      <ConfirmDialog
        open={deleting}
        onOpenChange={setDeleting}
        danger
        title={`从学校删除“${saved.name}”？`}
        description={
          onlyCopy
            ? "这台电脑上没有这个版本。删除后，它的文件和对话就找不回来了。"
            : "学校保存的文件和对话会被删除，无法恢复。这台电脑上的项目不受影响。"
        }
        confirmLabel="删除"
        onConfirm={remove}
      />
    </li>
  );
}

export function SavedList({
  projects,
  onRestore,
}: {
  projects: Kept[];
  onRestore?: Restore;
}): ReactNode {
  return (
    <Rows>
      {projects.map((kept) => (
        <SavedRow key={kept.saved.id} {...kept} onRestore={onRestore} />
      ))}
    </Rows>
  );
}
