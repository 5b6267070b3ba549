import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Button, toast } from "../../../design";
import { call, type Message } from "../../../host";
import { useConversation, useView } from "../conversation/context";
import { firstLine } from "../timeline/format";
import { focusComposer } from "./focus";

function Actions({ message, busy }: { message: Message; busy: boolean }): ReactNode {
  const { ref, withdraw } = useConversation();
  const { mutate, isPending } = useMutation({
    mutationFn: (action: () => Promise<unknown>) => action(),
    onMutate: focusComposer,
    onError: toast.error,
  });
  const start = () => call("conversations.send", { ...ref, message });
  const look = { variant: "ghost", size: "sm", disabled: isPending } as const;
  return (
    <>
      {!busy && (
        <Button {...look} onClick={() => mutate(start)}>
          现在发送
        </Button>
      )}
      <Button {...look} onClick={() => mutate(() => withdraw(message))}>
        撤回
      </Button>
    </>
  );
}

/** Messages waiting for their turn. */
export function Queue({ busy }: { busy: boolean }): ReactNode {
  const accepted = useView((view) => view.transcript?.state.queue) ?? [];
  const outgoing = useView((view) => view.outgoing);
  const messages = [...accepted, ...outgoing.filter(({ queued }) => queued)];
  if (messages.length === 0) return null;

  return (
    <section aria-label="队列" className="shrink-0 rounded-xl border bg-surface pt-2 pb-1 text-sm">
      <h2 className="px-3.5 text-ink-muted text-xs">
        {busy ? "排队中，这一轮结束后依次开始" : "队列已暂停，不会自动开始"}
      </h2>
      <ol className="mt-0.5 max-h-24 overflow-y-auto">
        {messages.map((message, index) => (
          <li key={message.id} className="flex h-8 items-center pr-1.5 pl-3.5">
            <span className="w-5 shrink-0 text-ink-muted tabular-nums">{index + 1}</span>
            <span className="flex-1 truncate pr-2">{firstLine(message.text)}</span>
            {index < accepted.length && <Actions message={message} busy={busy} />}
          </li>
        ))}
      </ol>
    </section>
  );
}
