import { useMutation } from "@tanstack/react-query";
import { Download, FolderArchive } from "lucide-react";
import type { ReactNode } from "react";
import { Button, EmptyState, formatSize, formatWhen, Page, toast } from "../../design";
import { downloadInBrowser } from "../../download";
import { api } from "../client";
import type { SavedProject } from "../contract";
import { Paged } from "../parts/Paged";
import { OwnerCell, ScopeFilter, ShowAll, useScope } from "../parts/scope";
import { Cell, Table } from "../parts/Table";

function ProjectRow({ project }: { project: SavedProject }): ReactNode {
  const { id, name, userName, bytes, savedAt } = project;
  const download = useMutation({
    mutationFn: async () =>
      downloadInBrowser(`${userName} - ${name}.zip`, await api.projectZip(id)),
    onError: toast.error,
  });
  return (
    <tr className="hover:bg-surface">
      <Cell className="font-medium">{name}</Cell>
      <OwnerCell of={project} />
      <Cell soft>{formatSize(bytes)}</Cell>
      <Cell soft>{formatWhen(savedAt * 1000)}</Cell>
      <Cell className="text-right">
        <Button
          size="sm"
          variant="ghost"
          icon={Download}
          className="align-middle"
          loading={download.isPending}
          onClick={() => download.mutate()}
        >
          下载
        </Button>
      </Cell>
    </tr>
  );
}

export function ProjectsPage(): ReactNode {
  const { scope } = useScope();
  return (
    <Page
      wide
      title="保存的项目"
      description="学生保存到学校的项目。下载得到的是 ZIP 压缩包。"
      action={<ScopeFilter />}
    >
      <Paged
        queryKey={["projects", scope]}
        load={(cursor) => api.projects(scope, cursor)}
        empty={
          <EmptyState
            icon={FolderArchive}
            title="还没有保存的项目"
            description="学生在 AI 编程里点“保存到学校”，项目就会出现在这里。"
            action={<ShowAll />}
          />
        }
      >
        {(projects) => (
          <Table
            label="保存的项目"
            columns={[
              ["项目"],
              ["姓名", "w-52"],
              ["大小", "w-28"],
              ["保存时间", "w-40"],
              ["操作", "w-24 *:sr-only"],
            ]}
          >
            {projects.map((project) => (
              <ProjectRow key={project.id} project={project} />
            ))}
          </Table>
        )}
      </Paged>
    </Page>
  );
}
