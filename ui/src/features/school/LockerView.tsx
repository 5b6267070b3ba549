import type { ReactNode } from "react";
import { formatSize, LoadFailed, Loading, Section } from "../../design";
import type { SavedProject } from "../../host";
import { SavedList } from "./SavedList";
import { useLocker } from "./useLocker";

/** Everything that the user keeps at school, and how much room it takes. */
export function LockerView({
  onRestore,
}: {
  onRestore?: (saved: SavedProject) => void;
}): ReactNode {
  const { data, error, refetch } = useLocker();
  if (error) return <LoadFailed error={error} onRetry={refetch} />;
  if (!data) return <Loading />;
  const room = (
    <span className="text-ink-muted text-sm tabular-nums">
      已用 {formatSize(data.used)}，共 {formatSize(data.quota)}
    </span>
  );
  return (
    <Section title="学校里的项目" action={room}>
      {data.projects.length === 0 ? (
        <p className="rounded-xl border p-6 text-center text-ink-muted">还没有保存过项目。</p>
      ) : (
        <>
          <SavedList projects={data.projects} onRestore={onRestore} />
          <p hidden={!onRestore} className="text-ink-muted text-xs">
            恢复会放进一个新文件夹，不会覆盖这台电脑上的任何项目。
          </p>
        </>
      )}
    </Section>
  );
}
