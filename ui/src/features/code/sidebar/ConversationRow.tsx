import { clsx } from "clsx";
import { Ellipsis, Pencil, Trash2 } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { flushSync } from "react-dom";
import {
  ConfirmDialog,
  ContextMenu,
  IconButton,
  Menu,
  MenuItem,
  MenuSeparator,
  NavRow,
} from "../../../design";
import { type ConversationSummary, call } from "../../../host";
import { ActionItems } from "../action";
import { archiveAction, exportActions, unreadAction } from "../history/actions";
import { UnconfiguredBadge } from "../models/UnconfiguredBadge";
import { paths } from "../navigation/paths";
import { ActivityMark, UnreadMark } from "./marks";
import { RenameField } from "./RenameField";

type ConversationRowProps = { projectId: string; conversation: ConversationSummary };

export function ConversationRow({ projectId, conversation }: ConversationRowProps): ReactNode {
  const { id, title, model, activity, unread } = conversation;
  const at = { projectId, conversationId: id };
  const [renaming, setRenaming] = useState(false);
  const [deleting, setDeleting] = useState(false);
  const link = useRef<HTMLAnchorElement>(null);
  const rename = () => setRenaming(true);

  function endRenaming(): void {
    const hadFocus = document.activeElement?.matches("nav input");
    flushSync(() => setRenaming(false));
    if (hadFocus) link.current?.focus();
  }

  if (renaming) return <RenameField at={at} title={title} onDone={endRenaming} />;

  const items = (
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
  const row = (
    <NavRow
      ref={link}
      href={paths.conversation(projectId, id)}
      title={title}
      onDoubleClick={rename}
      onKeyDown={({ key }) => key === "F2" && rename()}
      className="group-hover/row:pr-8 group-has-focus-visible/row:pr-8 group-has-[button[aria-expanded=true]]/row:pr-8"
    >
      <span className={clsx("flex-1 truncate pl-7.5", unread && "font-medium text-ink")}>
        {title}
      </span>
      {activity === "idle" && <UnconfiguredBadge model={model} />}
      {activity === "idle" && unread && <UnreadMark />}
      <ActivityMark activity={activity} />
    </NavRow>
  );
  const more = (
    <IconButton
      icon={Ellipsis}
      label="更多操作"
      size="sm"
      className="absolute top-0.5 right-0.5 opacity-0 -outline-offset-2 group-hover/row:opacity-100 group-has-focus-visible/row:opacity-100 aria-expanded:opacity-100"
    />
  );

  return (
    // biome-ignore lint/a11y/useSemanticElements: a link and its menu are not a form's fieldset.
    <div role="group" aria-label={title} className="group/row relative shrink-0">
      <ContextMenu trigger={<div>{row}</div>}>{items}</ContextMenu>
      <Menu trigger={more}>{items}</Menu>
      <ConfirmDialog
        open={deleting}
        onOpenChange={setDeleting}
        title={`删除“${title}”？`}
        description={`${activity === "idle" ? "" : "正在进行的任务会停止。"}这个对话的消息、草稿和改动记录会被永久删除，项目里的文件不受影响，已经同步到服务器的问答也不会撤回。只是想收起来的话，可以改用“归档”。`}
        confirmLabel="删除"
        danger
        onConfirm={() => call("conversations.delete", at)}
      />
    </div>
  );
}
