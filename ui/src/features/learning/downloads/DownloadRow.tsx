import { CircleAlert, CircleCheck, CodeXml, FolderOpen, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { ItemRow, iconSlotStyle, MenuItem, revealLabel, Spinner, toast } from "../../../design";
import { call, type Download } from "../../../host";
import { paths } from "../paths";
import { ImportDialog, reveal, useCanImport } from "./Saved";
import { statusOf } from "./status";

type DownloadRowProps = { download: Download; selected: boolean };

/** Its menu works without the server, and after the project has been withdrawn. */
export function DownloadRow({ download, selected }: DownloadRowProps): ReactNode {
  const { id: downloadId, lessonId, title, state } = download;
  const canImport = useCanImport();
  const [importing, setImporting] = useState(false);
  const status = statusOf(download);
  const saved = state.type === "saved";

  function look(): [ReactNode, string] {
    if (saved) return [<CircleCheck key="saved" className="text-success" />, "已保存"];
    if (!status) return [<CircleAlert key="failed" className="text-danger" />, "失败"];
    const share = status.value === null ? "" : `${Math.floor(status.value * 100)}%`;
    return [<Spinner key="running" />, share];
  }
  const [icon, note] = look();

  const menu = () => (
    <>
      {saved && canImport && (
        <MenuItem icon={CodeXml} onClick={() => setImporting(true)}>
          导入到 Code
        </MenuItem>
      )}
      {saved && (
        <MenuItem icon={FolderOpen} onClick={() => reveal(downloadId)}>
          {revealLabel}
        </MenuItem>
      )}
      <MenuItem
        icon={X}
        onClick={() =>
          call(status ? "learning.cancel" : "learning.dismiss", { downloadId }).catch(toast.error)
        }
      >
        {status ? "取消下载" : "从列表中移除"}
      </MenuItem>
    </>
  );
  return (
    <>
      <ItemRow href={paths.lesson(lessonId)} selected={selected} title={title} menu={menu}>
        <span className={iconSlotStyle}>{icon}</span>
        <span className="flex-1 truncate">{title}</span>
        <span className="text-ink-muted text-xs tabular-nums">{note}</span>
      </ItemRow>
      {importing && <ImportDialog download={download} onClose={() => setImporting(false)} />}
    </>
  );
}
