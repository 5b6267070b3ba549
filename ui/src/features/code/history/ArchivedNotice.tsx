import type { ReactNode } from "react";
import { Button, Notice } from "../../../design";
import type { Project } from "../../../host";
import { archiveAction } from "./actions";

type ArchivedNoticeProps = { project: Project; conversationId: string };

export function ArchivedNotice({ project, conversationId }: ArchivedNoticeProps): ReactNode {
  const conversation = project.conversations.find(({ id }) => id === conversationId);
  if (!conversation?.archived) return null;
  const { label, run } = archiveAction({ projectId: project.id, conversationId }, conversation);
  return (
    <Notice
      className="mx-6 mb-2"
      action={
        <Button size="sm" onClick={run}>
          {label}
        </Button>
      }
    >
      这个对话已归档。内容都还在，也能被搜索到。
    </Notice>
  );
}
