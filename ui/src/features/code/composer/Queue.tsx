import { useMutation } from "@tanstack/react-query";
import { clsx } from "clsx";
import type { ReactNode } from "react";
import { Button, toast } from "../../../design";
import { call, type QueuedMessage } from "../../../host";
import { useConversation, useView } from "../conversation/context";
import type { Content, Delivery } from "../conversation/store";
import { firstLine } from "../timeline/format";
import { focusComposer } from "./focus";

const kinds = {
  steer: { label: "引导", hint: "当前这一步做完就送达", look: "bg-spark-soft text-spark-ink" },
  followUp: { label: "排队", hint: "这一轮结束后开始", look: "bg-brand-soft text-brand" },
  held: { label: "已暂停", hint: "不会自动发送", look: "bg-warning-soft text-warning" },
};

function Actions({ queued, busy }: { queued: QueuedMessage; busy: boolean }): ReactNode {
  const { ref, withdraw } = useConversation();
  const { delivery, held, ...message } = queued;
  const { mutate, isPending } = useMutation({
    mutationFn: (action: () => Promise<unknown>) => action(),
    onMutate: focusComposer,
    onError: toast.error,
  });
  const resend = (next: Delivery) => () =>
    mutate(() => call("conversations.send", { ...ref, message, delivery: next }));
  const look = { variant: "ghost", size: "sm", disabled: isPending } as const;
  return (
    <>
      {held && (
        <Button {...look} onClick={resend("followUp")}>
          {busy ? "重新排队" : "现在发送"}
        </Button>
      )}
      {!held && delivery === "followUp" && (
        <Button {...look} onClick={resend("steer")}>
          改为引导
        </Button>
      )}
      <Button {...look} onClick={() => mutate(() => withdraw(message))}>
        撤回
      </Button>
    </>
  );
}

function summary({ text, attachments }: Content): string {
  const pictures = attachments.length > 0 ? `［${attachments.length} 张图片］` : "";
  return pictures + firstLine(text);
}

/** Messages waiting for their turn, in the order in which they will be delivered. */
export function Queue({ busy }: { busy: boolean }): ReactNode {
  const accepted = useView((view) => view.transcript?.state.queue) ?? [];
  const outgoing = useView((view) => view.outgoing);
  const messages = [...accepted, ...outgoing.filter(({ queued }) => queued)];
  if (messages.length === 0) return null;

  return (
    <section aria-label="队列" className="shrink-0 rounded-xl border bg-surface py-1 text-sm">
      <ol className="max-h-28 overflow-y-auto">
        {messages.map((message, index) => {
          const kind = kinds["held" in message && message.held ? "held" : message.delivery];
          return (
            <li key={message.id} className="flex h-8 items-center pr-1.5 pl-3.5">
              <span className="w-5 shrink-0 text-ink-muted tabular-nums">{index + 1}</span>
              <span className={clsx("mr-2 shrink-0 rounded-sm px-1.5 text-xs", kind.look)}>
                {kind.label}
              </span>
              <span className="flex-1 truncate">{summary(message)}</span>
              <span className="@xl:block hidden shrink-0 px-2 text-ink-muted text-xs">
                {kind.hint}
              </span>
              <div className="flex w-30 shrink-0 justify-end">
                {"held" in message && <Actions queued={message} busy={busy} />}
              </div>
            </li>
          );
        })}
      </ol>
    </section>
  );
}
