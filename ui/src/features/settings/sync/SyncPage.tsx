import { useMutation } from "@tanstack/react-query";
import { ChevronRight, MessagesSquare } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useLocation } from "wouter";
import {
  Badge,
  Button,
  EmptyState,
  ErrorDetail,
  formatWhen,
  Notice,
  Rows,
  Section,
  toast,
} from "../../../design";
import { call, type Outbox, type OutboxEntry, useStream } from "../../../host";
import { serverName, useSignedIn, useUser } from "../../account";
import { modulePath } from "../../shell";
import { Disclosure } from "../Disclosure";
import { Streamed } from "../Streamed";
import { RecordDrawer } from "./RecordDrawer";

const states = {
  waiting: { tone: "plain", label: "等待发送" },
  sent: { tone: "success", label: "已发送" },
  refused: { tone: "warning", label: "被拒收" },
} as const;

function Entry({ entry, onOpen }: { entry: OutboxEntry; onOpen: () => void }): ReactNode {
  const { tone, label } = states[entry.state];
  return (
    <li>
      <button
        type="button"
        onClick={onOpen}
        className="flex w-full items-center gap-3 px-4 py-2.5 text-left -outline-offset-2 transition-colors hover:bg-surface focus-visible:rounded-xl"
      >
        <span className="min-w-0 flex-1">
          <span className="block truncate">{entry.title}</span>
          <span className="flex gap-1 text-ink-muted text-sm">
            <span className="truncate">{entry.projectName}</span>
            <span className="shrink-0">· {formatWhen(entry.updatedAt)}</span>
          </span>
        </span>
        <Badge tone={tone}>{label}</Badge>
        <ChevronRight className="text-ink-faint" />
      </button>
    </li>
  );
}

/** Why something has not arrived, if anything has not. */
function Holdup({ entries, problem, retryAt }: Outbox): ReactNode {
  const retry = useMutation({ mutationFn: () => call("sync.retry", null), onError: toast.error });
  const refused = entries.filter(({ state }) => state === "refused").length;
  if (!problem && refused === 0) return null;
  return (
    <Notice
      tone="warning"
      action={
        <Button size="sm" loading={retry.isPending} onClick={() => retry.mutate()}>
          立即重试
        </Button>
      }
    >
      <p>{problem?.message ?? `服务器拒收了 ${refused} 个对话，点开可以看到原因。`}</p>
      <p className="mt-0.5 text-ink-muted text-xs">
        没发出的内容留在这台电脑上，不影响使用。
        {retryAt !== null && `下次自动重试：${formatWhen(retryAt)}。`}
      </p>
      {problem?.detail && <ErrorDetail detail={problem.detail} />}
    </Notice>
  );
}

function Records({ outbox }: { outbox: Outbox }): ReactNode {
  const [, navigate] = useLocation();
  const hasCode = useUser()?.modules.code;
  const [shown, setShown] = useState({ id: "", open: false });
  const opened = outbox.entries.find(({ conversationId }) => conversationId === shown.id);
  if (outbox.entries.length === 0) {
    return (
      <EmptyState
        icon={MessagesSquare}
        title="还没有发送过问答"
        description="在 Makelore Code 里完成一轮对话后，它会出现在这里。"
        action={
          hasCode && (
            <Button onClick={() => navigate(`~${modulePath("code")}`)}>打开 Makelore Code</Button>
          )
        }
        className="rounded-xl border"
      />
    );
  }
  return (
    <>
      <Holdup {...outbox} />
      <Rows>
        {outbox.entries.map((entry) => (
          <Entry
            key={entry.conversationId}
            entry={entry}
            onOpen={() => setShown({ id: entry.conversationId, open: true })}
          />
        ))}
      </Rows>
      {opened && (
        <RecordDrawer
          entry={opened}
          open={shown.open}
          onOpenChange={(open) => setShown({ ...shown, open })}
        />
      )}
    </>
  );
}

export function SyncPage(): ReactNode {
  const outbox = useStream("sync.watch", null);
  const address = useSignedIn()?.server.address;
  return (
    <>
      <Section
        title="服务器会收到什么"
        description={
          address
            ? `Makelore Code 里每完成一轮对话，其中的问答就会发送到 ${serverName({ address })}，学校的老师和管理员可以查看。`
            : "Makelore Code 里每完成一轮对话，其中的问答就会交给本机的服务器。这份记录不会离开这台电脑。"
        }
      >
        <Disclosure
          holds={{
            title: "会发送",
            items: ["你的提问和智能体的回答，只有文字", "对话的标题和项目的名称"],
          }}
          omits={{ title: "不会发送", items: ["代码、文件路径和日志", "工具调用、图片和其他附件"] }}
        />
        <p className="text-ink-muted text-sm">
          同步是单向的：服务器不会改动你的对话；删除对话，也不会撤回已经发送的内容。
        </p>
      </Section>
      <Section title="最近的记录" description="点开一个对话，可以看到发送的原文。">
        <Streamed stream={outbox}>{(data) => <Records outbox={data} />}</Streamed>
      </Section>
    </>
  );
}
