import { useQueryClient } from "@tanstack/react-query";
import { Eye, EyeOff, Pencil, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Badge, formatSize, formatWhen, MenuItem } from "../../design";
import { updatesApi } from "../client";
import type { AppRelease } from "../contract";
import { Lines } from "../parts/Lines";
import { actionsColumn, Cell, RowMenu, Table } from "../parts/Table";
import { useConfirm } from "../parts/useConfirm";
import { NotesDialog, type NotesTask } from "./NotesDialog";
import { offeredTo, PLATFORMS, titleOf } from "./platforms";

export function ReleaseTable({ releases }: { releases: AppRelease[] }): ReactNode {
  const queries = useQueryClient();
  const [confirmation, ask] = useConfirm();
  const [task, setTask] = useState<NotesTask | null>(null);

  /** Another administrator may have changed it. */
  function reread(error: unknown): never {
    void queries.invalidateQueries({ queryKey: ["updates"] });
    throw error;
  }

  function withdraw(release: AppRelease): void {
    const { id, platform, notes } = release;
    const left = offeredTo(
      platform,
      releases.filter((other) => other.id !== id),
    );
    const rest = left ? `其他电脑会收到 ${left.version}。` : "其他电脑暂时收不到更新。";
    ask({
      title: `撤回 ${titleOf(release)}？`,
      description: `已经更新的电脑不会退回旧版本，要修正它们，请发布一个更高的版本。${rest}`,
      confirmLabel: "撤回",
      danger: true,
      onConfirm: () => updatesApi.change(id, { published: false, notes }).catch(reread),
    });
  }

  function remove(release: AppRelease): void {
    ask({
      title: `删除 ${titleOf(release)}？`,
      description: "这个安装包和它的更新说明会从服务器上删除。已经更新的电脑不受影响。",
      confirmLabel: "删除",
      danger: true,
      onConfirm: () => updatesApi.remove(release.id).catch(reread),
    });
  }

  const row = (release: AppRelease) => (
    <tr key={release.id} className="hover:bg-surface">
      <Cell>
        <Lines note={release.notes || "没有更新说明"}>{release.version}</Lines>
      </Cell>
      <Cell soft>
        <Lines note={`${release.fileName} · ${formatSize(release.bytes)}`}>
          {PLATFORMS[release.platform].name}
        </Lines>
      </Cell>
      <Cell soft>
        {release.published ? <Badge tone="success">已发布</Badge> : <Badge>未发布</Badge>}
      </Cell>
      <Cell soft>
        <Lines note={release.uploadedBy}>{formatWhen(release.createdAt * 1000)}</Lines>
      </Cell>
      <RowMenu name={titleOf(release)}>
        {!release.published && (
          <MenuItem icon={Eye} onClick={() => setTask({ release, publish: true })}>
            发布
          </MenuItem>
        )}
        <MenuItem icon={Pencil} onClick={() => setTask({ release, publish: false })}>
          修改更新说明
        </MenuItem>
        {release.published ? (
          <MenuItem danger icon={EyeOff} onClick={() => withdraw(release)}>
            撤回
          </MenuItem>
        ) : (
          <MenuItem danger icon={Trash2} onClick={() => remove(release)}>
            删除
          </MenuItem>
        )}
      </RowMenu>
    </tr>
  );

  return (
    <>
      <Table
        label="安装包"
        columns={[["版本"], ["系统", "w-2/5"], ["状态", "w-24"], ["上传", "w-32"], actionsColumn]}
      >
        {releases.map(row)}
      </Table>
      {confirmation}
      {task && <NotesDialog {...task} releases={releases} onClose={() => setTask(null)} />}
    </>
  );
}
