import { FolderX } from "lucide-react";
import type { ReactNode } from "react";
import { Button, EmptyState, ErrorDetail } from "../../../design";
import { call, type HostError, type ProjectSummary } from "../../../host";
import { ForgetProject } from "./ForgetProject";
import { useFolderChooser } from "./useFolderChooser";

type UnopenedProjectProps = { project: ProjectSummary; error: HostError; onRetry: () => void };

/** A project whose folder is gone or cannot be read. */
export function UnopenedProject({ project, error, onRetry }: UnopenedProjectProps): ReactNode {
  const missing = error.code === "projectMissing";
  const folder = useFolderChooser("重新定位项目", (path) =>
    call("projects.relocate", { projectId: project.id, path }).then(onRetry),
  );
  return (
    <>
      <EmptyState
        icon={FolderX}
        title={missing ? "找不到项目文件夹" : "没能打开这个项目"}
        className="flex-1"
        description={
          <>
            <p className="whitespace-pre-line">
              {missing ? "它可能被移动、改名或删除了，也可能是 U 盘没插好。" : error.message}
            </p>
            <p className="wrap-anywhere mt-2 font-mono text-xs">{project.path}</p>
            {!missing && error.detail && <ErrorDetail detail={error.detail} />}
          </>
        }
        action={
          <>
            {missing && (
              <Button variant="primary" onClick={folder.choose}>
                重新定位
              </Button>
            )}
            <Button onClick={onRetry}>重试</Button>
            <ForgetProject project={project} />
          </>
        }
      />
      {folder.dialog}
    </>
  );
}
