import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Drawer, formatWhen, Loaded, Notice, Tabs, Transcript } from "../../../design";
import { call, type ObservedMessage, type OutboxEntry } from "../../../host";

function Messages({
  caption,
  messages,
}: {
  caption: string;
  messages: ObservedMessage[];
}): ReactNode {
  return (
    <>
      <p className="mb-3 text-ink-muted text-sm">
        {caption}，共 {messages.length} 条。
      </p>
      <Transcript user="我" messages={messages} />
    </>
  );
}

const versions = [
  { value: "waiting", label: "未发送" },
  { value: "sent", label: "已发送" },
] as const;

function Content({ entry }: { entry: OutboxEntry }): ReactNode {
  const { conversationId, state, updatedAt, sentAt, refusal } = entry;
  const [version, setVersion] = useState<"waiting" | "sent">("waiting");
  const record = useQuery({
    queryKey: ["sync.read", conversationId, state, updatedAt, sentAt],
    queryFn: () => call("sync.read", { conversationId }),
    gcTime: 0,
  });
  const sentCaption = sentAt === null ? "服务器已收到" : `服务器在${formatWhen(sentAt)} 收到`;

  return (
    <>
      {refusal && (
        <Notice tone="warning" className="mb-4">
          {refusal}
        </Notice>
      )}
      <Loaded query={record}>
        {({ sent, waiting }) => {
          const panels = {
            sent: sent && <Messages caption={sentCaption} messages={sent} />,
            waiting: waiting && <Messages caption="还没有发送" messages={waiting} />,
          };
          if (!sent || !waiting) return panels.sent ?? panels.waiting;
          return (
            <Tabs label="版本" options={versions} value={version} onValueChange={setVersion}>
              {panels[version]}
            </Tabs>
          );
        }}
      </Loaded>
    </>
  );
}

type RecordDrawerProps = {
  entry: OutboxEntry;
  open: boolean;
  onOpenChange: (open: boolean) => void;
};

export function RecordDrawer({ entry, ...drawer }: RecordDrawerProps): ReactNode {
  return (
    <Drawer {...drawer} title={entry.title} description={entry.projectName}>
      <Content entry={entry} />
    </Drawer>
  );
}
