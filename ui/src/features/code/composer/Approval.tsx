import { useMutation } from "@tanstack/react-query";
import { Hand } from "lucide-react";
import type { ReactNode } from "react";
import { Button, ErrorNotice } from "../../../design";
import { type Answer, call, type Request } from "../../../host";
import { useConversation } from "../conversation/context";
import { ToolText } from "../timeline/ToolText";
import { focusComposer } from "./focus";

/** Asks leave for a tool call. It never takes the focus: an Enter meant for typing must not allow. */
export function Approval({ request }: { request: Request }): ReactNode {
  const { ref } = useConversation();
  const { title, subject, preview, reason } = request;
  const reply = useMutation({
    mutationFn: (answer: Answer) =>
      call("conversations.answer", { ...ref, requestId: request.id, answer }),
    onMutate: focusComposer,
  });
  if (reply.isPending || reply.isSuccess) return null;

  return (
    <section
      aria-label="等待确认"
      className="flex min-h-0 animate-appear flex-col gap-2.5 rounded-2xl border border-brand-pale bg-canvas p-3.5 shadow-raised"
    >
      <div role="alert" className="flex items-start gap-2">
        <Hand className="mt-0.75 text-spark" />
        <div className="min-w-0">
          <h2 className="font-medium">{title}</h2>
          {reason && <p className="text-sm text-warning">{reason}</p>}
        </div>
      </div>
      <div className="flex min-h-0 flex-col divide-y overflow-hidden rounded-lg border bg-surface empty:hidden">
        <ToolText text={subject} className="max-h-28 shrink-0" />
        <ToolText text={preview} diff={/^[-+]/.test(preview)} className="max-h-36" />
      </div>
      {reply.error && <ErrorNotice error={reply.error} />}
      <div className="flex justify-end gap-2">
        <Button size="sm" onClick={() => reply.mutate({ type: "cancel" })}>
          拒绝
        </Button>
        <Button size="sm" variant="primary" onClick={() => reply.mutate({ type: "allow" })}>
          允许
        </Button>
      </div>
    </section>
  );
}
