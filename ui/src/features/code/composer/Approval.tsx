import { Hand } from "lucide-react";
import type { ReactNode } from "react";
import { Button, Tooltip } from "../../../design";
import { ToolText } from "../timeline/ToolText";
import { RequestCard, type RequestProps } from "./RequestCard";

/** What 始终允许 covers. */
const lasting = {
  command: "一字不差的同一条命令不再询问",
  tool: "调用这个 MCP 工具不再询问，无论参数是什么",
  site: "查看和操作这个网站不再询问，包括你在上面登录的账号",
};

/** Asks leave for a tool call. */
export function Approval({ request, onAnswer }: RequestProps<"approval">): ReactNode {
  const { title, subject, preview, reason, canRemember, remembers } = request;
  const footer = (
    <>
      <p className="@max-lg:hidden mr-auto text-ink-muted text-xs">
        看不懂？先拒绝，再请智能体解释。
      </p>
      <Button size="sm" onClick={() => onAnswer({ type: "deny" })}>
        拒绝
      </Button>
      {canRemember && (
        <Tooltip content={`在这个项目里，${lasting[remembers]}。可以在项目设置里撤销。`}>
          <Button size="sm" onClick={() => onAnswer({ type: "allowAlways" })}>
            始终允许
          </Button>
        </Tooltip>
      )}
      <Button size="sm" variant="primary" onClick={() => onAnswer({ type: "allow" })}>
        允许
      </Button>
    </>
  );
  return (
    <RequestCard label="等待确认" icon={Hand} title={title} warning={reason} footer={footer}>
      <div className="flex min-h-9 flex-col divide-y overflow-hidden rounded-lg border bg-surface empty:hidden">
        <ToolText text={subject} className="max-h-28 shrink-0" />
        <ToolText text={preview} diff={/^[-+]/.test(preview)} className="max-h-36" />
      </div>
    </RequestCard>
  );
}
