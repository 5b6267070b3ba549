import { useQuery, useQueryClient } from "@tanstack/react-query";
import { Database } from "lucide-react";
import type { ReactNode } from "react";
import { Dialog, EmptyState, formatSize, Loaded } from "../../../../design";
import { call } from "../../../../host";
import { ProjectData } from "./ProjectData";

function Projects({ projectId }: { projectId: string | null }): ReactNode {
  const queries = useQueryClient();
  const usage = useQuery({
    queryKey: ["data", "usage", projectId],
    queryFn: () => call("data.usage", { projectId }),
    // A page in the preview writes at any time.
    gcTime: 0,
  });

  async function clear(key: string, collection: string | null): Promise<void> {
    await call("data.clear", { key, collection });
    await queries.invalidateQueries({ queryKey: ["data"] });
  }

  return (
    <Loaded query={usage}>
      {({ currentKey, projects, quota }) =>
        projects.length === 0 ? (
          <EmptyState
            icon={Database}
            title="还没有数据"
            description="把“开发数据”插件分配给智能体，再对它说“把分数存到我的账号里”，数据就会出现在这里。"
          />
        ) : (
          <div className="flex flex-col gap-6">
            {projects
              .toSorted((a, b) => Number(b.key === currentKey) - Number(a.key === currentKey))
              .map((project) => (
                <ProjectData
                  key={project.key}
                  project={project}
                  isCurrent={project.key === currentKey}
                  quota={quota}
                  onClear={(collection) => clear(project.key, collection)}
                />
              ))}
            <p className="text-ink-muted text-xs">
              已有 {projects.length} 个项目存了数据，最多 {quota.projects} 个。每条记录最大{" "}
              {formatSize(quota.documentBytes)}。
            </p>
          </div>
        )
      }
    </Loaded>
  );
}

type DataDialogProps = {
  projectId: string | null;
  open: boolean;
  onOpenChange: (open: boolean) => void;
};

/** What the data service keeps for all of the user's projects, even those on other computers. */
export function DataDialog({ projectId, ...dialog }: DataDialogProps): ReactNode {
  return (
    <Dialog
      {...dialog}
      size="lg"
      title="开发数据"
      description="你的网页在预览里保存的数据。它们存在服务器上，发布后的作品用不到。"
    >
      <Projects projectId={projectId} />
    </Dialog>
  );
}
