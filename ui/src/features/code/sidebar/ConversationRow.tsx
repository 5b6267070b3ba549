import { clsx } from "clsx";
import { Pencil, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { ConfirmDialog, ItemRow, MenuItem, MenuSeparator } from "../../../design";
import { type ConversationSummary, call } from "../../../host";
import { ActionItems } from "../action";
import { archiveAction, exportActions, unreadAction } from "../history/actions";
import { UnconfiguredBadge } from "../models/UnconfiguredBadge";
import { paths } from "../navigation/paths";
import { ActivityMark, UnreadMark } from "./marks";

type ConversationRowProps = { projectId: string; conversation: ConversationSummary };

export function ConversationRow({ projectId, conversation }: ConversationRowProps): ReactNode {
  const { id, title, model, activity, unread } = conversation;
  const at = { projectId, conversationId: id };
  const [deleting, setDeleting] = useState(false);

  const menu = (rename: () => void) => (
    <>
      <ActionItems
        actions={[
          { label: "重命名", icon: Pencil, run: rename },
          unreadAction(at, conversation),
          archiveAction(at, conversation),
        ]}
      />
      <MenuSeparator />
      <ActionItems actions={exportActions(at, conversation)} />
      <MenuSeparator />
      <MenuItem danger icon={Trash2} onClick={() => setDeleting(true)}>
        删除
      </MenuItem>
    </>
  );

  return (
    <>
      <ItemRow
        href={paths.conversation(projectId, id)}
        title={title}
        menu={menu}
        renaming={{
          label: "对话名称",
          maxLength: 80,
          onRename: (next) => call("conversations.rename", { ...at, title: next }),
          className: "h-8 shrink-0 pr-1 pl-6.25",
        }}
      >
        <span className={clsx("flex-1 truncate pl-7.5", unread && "font-medium text-ink")}>
          {title}
        </span>
        {activity === "idle" && <UnconfiguredBadge model={model} />}
        {activity === "idle" && unread && <UnreadMark />}
        <ActivityMark activity={activity} />
      </ItemRow>
      <ConfirmDialog
        open={deleting}
        onOpenChange={setDeleting}
        title={`删除“${title}”？`}
        description={`${activity === "idle" ? "" : "正在进行的任务会停止。"}这个对话的消息、草稿和改动记录会被永久删除，项目里的文件不受影响，已经同步到服务器的问答也不会撤回。只是想收起来的话，可以改用“归档”。`}
        confirmLabel="删除"
        danger
        onConfirm={() => call("conversations.delete", at)}
      />
    </>
  );
}
