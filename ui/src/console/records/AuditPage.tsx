import { ScrollText } from "lucide-react";
import type { ReactNode } from "react";
import { EmptyState, formatWhen, Page } from "../../design";
import { api } from "../client";
import { Paged } from "../parts/Paged";
import { Cell, Table } from "../parts/Table";

export function AuditPage(): ReactNode {
  return (
    <Page wide title="操作日志" description="谁在什么时候改了账号、额度和密钥，发布或撤下了什么。">
      <Paged
        queryKey={["audit"]}
        load={api.audit}
        empty={
          <EmptyState
            icon={ScrollText}
            title="还没有任何操作"
            description="添加密钥或导入名单之后，这里就会有记录。"
          />
        }
      >
        {(entries) => (
          <Table label="操作日志" columns={[["时间", "w-40"], ["操作人", "w-40"], ["内容"]]}>
            {entries.map(({ id, at, actor, summary }) => (
              <tr key={id}>
                <Cell soft title={new Date(at * 1000).toLocaleString("zh-CN")}>
                  {formatWhen(at * 1000)}
                </Cell>
                <Cell soft>{actor}</Cell>
                <Cell wrap>{summary}</Cell>
              </tr>
            ))}
          </Table>
        )}
      </Paged>
    </Page>
  );
}
