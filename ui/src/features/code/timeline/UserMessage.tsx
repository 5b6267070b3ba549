import { useMutation } from "@tanstack/react-query";
import { GitBranch } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useLocation } from "wouter";
import { CopyButton, IconButton, toast } from "../../../design";
import { call } from "../../../host";
import { LongText } from "../../../markdown/LongText";
import { Gallery } from "../attachments/Thumbnail";
import { useConversation, useNode } from "../conversation/context";
import type { Content } from "../conversation/store";
import { conversationAt } from "../conversation/visited";
import { paths } from "../navigation/paths";

function Fork({ messageId }: { messageId: string }): ReactNode {
  const { ref } = useConversation();
  const [, navigate] = useLocation();
  // The same for every press, so that trying again cannot make two branches.
  const [newId] = useState(() => crypto.randomUUID());
  const fork = useMutation({
    mutationFn: () => call("conversations.fork", { ...ref, messageId, newId }),
    onSuccess({ attachments }) {
      conversationAt({ ...ref, conversationId: newId }).store.setState({ pictures: attachments });
      navigate(paths.conversation(ref.projectId, newId));
      toast.info("已创建对话分支，项目里的文件不会回退。");
    },
    onError: toast.error,
  });
  return (
    <IconButton
      icon={GitBranch}
      label="从这里创建新对话分支"
      size="sm"
      onClick={() => fork.isPending || fork.mutate()}
    />
  );
}

export function Bubble({ content, actions }: { content: Content; actions?: ReactNode }): ReactNode {
  const { text, attachments } = content;
  return (
    <div className="group/message mb-1 flex items-end justify-end gap-1.5">
      <div className="mb-1.5 flex opacity-0 transition-opacity focus-within:opacity-100 group-hover/message:opacity-100">
        {actions}
      </div>
      <div className="flex min-w-0 max-w-[85%] flex-col items-end gap-2">
        <Gallery pictures={attachments} className="justify-end" />
        {text && (
          <div className="max-w-full rounded-2xl bg-hover px-4 py-2.5">
            <LongText text={text} initial={1500} />
          </div>
        )}
      </div>
    </div>
  );
}

/** A message that is in the history, and so can start a branch. */
export function UserMessage({ id }: { id: string }): ReactNode {
  const node = useNode(id);
  if (node?.kind !== "user") return null;
  const actions = (
    <>
      {node.text && <CopyButton text={node.text} label="复制提问" />}
      <Fork messageId={id} />
    </>
  );
  return <Bubble content={node} actions={actions} />;
}
