// What can be done to a conversation at one press, from its row or from the palette.

import { Archive, ArchiveRestore, FileCode2, FileDown, Mail, MailOpen } from "lucide-react";
import { toast } from "../../../design";
import {
  type ConversationRef,
  type ConversationSummary,
  call,
  download,
  saveFile,
} from "../../../host";
import { type Action, action } from "../action";
import { focusComposer } from "../composer/focus";

export function archiveAction(at: ConversationRef, { archived }: ConversationSummary): Action {
  // Whatever was pressed goes away, and the keyboard needs somewhere to go on from.
  const toggle = () =>
    call("conversations.setArchived", { ...at, archived: !archived }).then(focusComposer);
  return archived ? action("恢复", ArchiveRestore, toggle) : action("归档", Archive, toggle);
}

export function unreadAction(at: ConversationRef, { unread }: ConversationSummary): Action {
  const toggle = () => call("conversations.setUnread", { ...at, unread: !unread });
  return unread ? action("标为已读", MailOpen, toggle) : action("标为未读", Mail, toggle);
}

export function exportActions(at: ConversationRef, { title }: ConversationSummary): Action[] {
  async function exportAs(format: "markdown" | "html", extension: string): Promise<void> {
    const bytes = await download("conversations.export", { ...at, format });
    if (await saveFile(`${title}.${extension}`, new Blob([bytes]))) toast.success("对话已导出");
  }
  return [
    action("导出为 Markdown", FileDown, () => exportAs("markdown", "md")),
    action("导出为网页", FileCode2, () => exportAs("html", "html")),
  ];
}
