import { BookOpen } from "lucide-react";
import type { ReactNode } from "react";
import { iconSlotStyle, LoadFailed, NavRow } from "../../design";
import type { Download, StreamState } from "../../host";
import { AccountArea, ModuleHome } from "../shell";
import { DownloadRow } from "./downloads/DownloadRow";
import { paths } from "./paths";

const noteStyle = "select-none px-2 py-1 text-ink-muted text-xs";

type SidebarProps = { downloads: StreamState<Download[]>; lessonId: string | undefined };

export function Sidebar({ downloads, lessonId }: SidebarProps): ReactNode {
  const listed = downloads.data?.filter(({ state }) => state.type !== "cancelled");
  return (
    <nav aria-label="学习" className="flex w-56 shrink-0 flex-col border-r bg-surface xl:w-60">
      <div className="flex flex-col gap-px p-2 pb-0">
        <ModuleHome module="learning" />
        <NavRow href={paths.catalog()} selected={!lessonId} className="mt-2">
          <span className={iconSlotStyle}>
            <BookOpen />
          </span>
          全部项目
        </NavRow>
        <h2 className={`mt-3 ${noteStyle}`}>本次下载</h2>
      </div>
      <div className="relative flex min-h-0 flex-1 flex-col gap-px overflow-y-auto px-2 pb-2">
        {listed?.map((download) => (
          <DownloadRow
            key={download.id}
            download={download}
            selected={download.lessonId === lessonId}
          />
        ))}
        {listed?.length === 0 && <p className={noteStyle}>还没有，挑一个喜欢的项目吧。</p>}
        {downloads.error && <LoadFailed error={downloads.error} onRetry={downloads.retry} />}
      </div>
      <div className="flex flex-col border-t p-2">
        <AccountArea />
      </div>
    </nav>
  );
}
