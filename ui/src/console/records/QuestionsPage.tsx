import { useQuery } from "@tanstack/react-query";
import { MessagesSquare } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Drawer, EmptyState, formatWhen, Loaded, Page, Transcript } from "../../design";
import { api } from "../client";
import type { ObservationSummary } from "../contract";
import { Paged } from "../parts/Paged";
import { OwnerCell, ScopeFilter, ShowAll, useScope } from "../parts/scope";
import { Cell, RowButton, Table } from "../parts/Table";

function Conversation({ summary }: { summary: ObservationSummary }): ReactNode {
  const { userId, userName, conversationId } = summary;
  const query = useQuery({
    queryKey: ["conversation", userId, conversationId],
    queryFn: () => api.conversation(userId, conversationId),
  });
  return (
    <Loaded query={query}>
      {({ messages }) => <Transcript user={userName} messages={messages} />}
    </Loaded>
  );
}

export function QuestionsPage(): ReactNode {
  const { scope } = useScope();
  const [reading, setReading] = useState<ObservationSummary | null>(null);
  const [open, setOpen] = useState(false);
  return (
    <Page
      wide
      title="问答记录"
      description="学生的提问和智能体的回答，只有文字，不含代码和文件。"
      action={<ScopeFilter />}
    >
      <Paged
        queryKey={["conversations", scope]}
        load={(cursor) => api.conversations(scope, cursor)}
        empty={
          <EmptyState
            icon={MessagesSquare}
            title="还没有问答记录"
            description="学生在 AI 编程里问完一个问题，记录就会出现在这里。"
            action={<ShowAll />}
          />
        }
      >
        {(items) => (
          <Table
            label="问答记录"
            columns={[
              ["对话"],
              ["姓名", "w-52"],
              ["项目", "w-48"],
              ["提问", "w-20"],
              ["最近更新", "w-36"],
            ]}
          >
            {items.map((item) => (
              <tr key={`${item.userId} ${item.conversationId}`} className="hover:bg-surface">
                <Cell>
                  <RowButton
                    onClick={() => {
                      setReading(item);
                      setOpen(true);
                    }}
                  >
                    {item.title || "未命名的对话"}
                  </RowButton>
                </Cell>
                <OwnerCell of={item} />
                <Cell soft>{item.projectName}</Cell>
                <Cell soft>{`${item.questions} 次`}</Cell>
                <Cell soft>{formatWhen(item.updatedAt * 1000)}</Cell>
              </tr>
            ))}
          </Table>
        )}
      </Paged>
      <Drawer
        open={open}
        onOpenChange={setOpen}
        title={reading?.title || "未命名的对话"}
        description={reading && `${reading.userName} · ${reading.projectName}`}
      >
        {reading && <Conversation summary={reading} />}
      </Drawer>
    </Page>
  );
}
