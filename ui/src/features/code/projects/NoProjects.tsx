import { FolderOpen, FolderPlus, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { Button, EmptyState } from "../../../design";
import type { AddProject } from "./useAddProject";

export function NoProjects({ add }: { add: AddProject }): ReactNode {
  return (
    <EmptyState
      icon={FolderPlus}
      title="从第一个项目开始"
      description="说出你的想法，智能体会在项目里把它做出来。"
      className="flex-1"
      action={
        <>
          <Button variant="primary" icon={Plus} onClick={add.create}>
            新建项目
          </Button>
          <Button icon={FolderOpen} onClick={add.openFolder}>
            打开文件夹
          </Button>
        </>
      }
    />
  );
}
