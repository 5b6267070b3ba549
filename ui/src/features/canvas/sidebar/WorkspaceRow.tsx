import { Pencil, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { ItemRow, MenuItem, MenuSeparator } from "../../../design";
import { call, type WorkspaceSummary } from "../../../host";
import { paths } from "../paths";
import { LONGEST_NAME, useListChanges } from "../workspaces";
import { DeleteDialog } from "./DeleteDialog";

export function WorkspaceRow({ summary }: { summary: WorkspaceSummary }): ReactNode {
  const { id: workspaceId, name } = summary;
  const [deleting, setDeleting] = useState(false);
  const { put } = useListChanges();
  return (
    <>
      <ItemRow
        within
        href={paths.workspace(workspaceId)}
        title={name}
        renaming={{
          label: "项目名称",
          maxLength: LONGEST_NAME,
          onRename: (next) => call("canvas.name", { workspaceId, name: next }).then(put),
          className: "h-8 shrink-0",
        }}
        menu={(rename) => (
          <>
            <MenuItem icon={Pencil} onClick={rename}>
              重命名
            </MenuItem>
            <MenuSeparator />
            <MenuItem danger icon={Trash2} onClick={() => setDeleting(true)}>
              删除
            </MenuItem>
          </>
        )}
      >
        <span className="flex-1 truncate">{name}</span>
      </ItemRow>
      {deleting && <DeleteDialog summary={summary} onClose={() => setDeleting(false)} />}
    </>
  );
}
