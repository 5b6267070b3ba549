import { useMutation, useQuery } from "@tanstack/react-query";
import { FolderOpen } from "lucide-react";
import type { ReactNode } from "react";
import { Button, formatSize, Loaded, Row, Rows, Section, toast } from "../../../design";
import { call } from "../../../host";
import { RestartButton } from "../RestartButton";

function reveal(folder: "data" | "logs"): void {
  call("storage.reveal", { folder }).catch(toast.error);
}

function Size({ bytes }: { bytes: number }): ReactNode {
  return <span className="min-w-18 text-right">{formatSize(bytes)}</span>;
}

export function UsageSection(): ReactNode {
  const usage = useQuery({
    queryKey: ["storage.usage"],
    queryFn: () => call("storage.usage", null),
  });
  const clearing = useMutation({
    mutationFn: () => call("storage.clearCache", null),
    onSuccess: () => toast.success("缓存已清理。"),
    onError: toast.error,
    onSettled: () => usage.refetch(),
  });

  return (
    <Section
      title="占用的空间"
      description="项目和其中的对话保存在各自的文件夹里，不算在内。"
      action={
        <Button icon={FolderOpen} onClick={() => reveal("data")}>
          打开数据文件夹
        </Button>
      }
    >
      <Loaded query={usage}>
        {({ folder, accounts, server, logs, cache, replaced, restoreWaiting }) => (
          <Rows>
            <Row label="账号数据" description="模型账号、项目列表、草稿和搜索索引">
              <Size bytes={accounts} />
            </Row>
            <Row label="本机服务器" description="本机的账号、个人资料和同步的问答">
              <Size bytes={server} />
            </Row>
            <Row label="日志" description="只保留最近 7 天">
              <Button size="sm" onClick={() => reveal("logs")}>
                查看日志
              </Button>
              <Size bytes={logs} />
            </Row>
            <Row label="缓存" description="可以放心清理，需要时会重新生成">
              <Button size="sm" loading={clearing.isPending} onClick={() => clearing.mutate()}>
                清理缓存
              </Button>
              <Size bytes={cache} />
            </Row>
            {restoreWaiting && (
              <Row
                label="有一份备份等待生效"
                description="下次打开 Makelore 时，它会替换现在的数据"
              >
                <RestartButton />
              </Row>
            )}
            {replaced > 0 && (
              <Row
                label="恢复前的数据"
                description="恢复备份时换下来的。确定不再需要后，可以删除数据文件夹里的 replaced"
              >
                <Size bytes={replaced} />
              </Row>
            )}
            <Row label="合计" description={<span className="font-mono">{folder}</span>}>
              <Size bytes={accounts + server + logs + cache + replaced} />
            </Row>
          </Rows>
        )}
      </Loaded>
    </Section>
  );
}
