import { CloudDownload, FileArchive, FolderOpen, FolderPlus, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { Button, EmptyState, LoadFailed } from "../../../design";
import { SavedList, useLocker } from "../../school";
import type { AddProject } from "./useAddProject";

/** On a computer that was wiped, what the user saved to school comes first. */
export function NoProjects({ add }: { add: AddProject }): ReactNode {
  const { school } = add;
  const locker = useLocker(school !== null);
  const saved = locker.data?.projects ?? [];
  const restorable = school && saved.length > 0;
  const buttons = (
    <>
      <Button variant={restorable ? "ghost" : "primary"} icon={Plus} onClick={add.create}>
        新建项目
      </Button>
      <Button
        variant={restorable ? "ghost" : "secondary"}
        icon={FolderOpen}
        onClick={add.openFolder}
      >
        打开文件夹
      </Button>
      <Button
        variant={restorable ? "ghost" : "secondary"}
        icon={FileArchive}
        onClick={add.importZip}
      >
        从 ZIP 导入
      </Button>
    </>
  );

  return (
    <div className="flex min-h-0 flex-1 overflow-y-auto p-6">
      <section
        aria-label={restorable ? "从学校恢复" : undefined}
        className="m-auto flex w-full max-w-lg flex-col"
      >
        {restorable ? (
          <>
            <EmptyState
              icon={CloudDownload}
              title="接着上次继续"
              description="这台电脑上还没有你的项目，这些是你保存在学校的。"
              className="pt-0 pb-6"
            />
            <SavedList projects={saved} onRestore={school.restore} />
            <div className="mt-4 flex justify-center gap-2">{buttons}</div>
          </>
        ) : (
          <EmptyState
            icon={FolderPlus}
            title="从第一个项目开始"
            description="说出你的想法，智能体会在项目里把它做出来。"
            action={buttons}
          />
        )}
        {locker.error && (
          <LoadFailed
            error={{
              ...locker.error,
              message: `没能查看你保存在学校的项目。${locker.error.message}`,
            }}
            onRetry={locker.refetch}
          />
        )}
      </section>
    </div>
  );
}
