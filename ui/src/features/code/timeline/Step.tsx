import { memo, type ReactNode } from "react";
import type { TimelineNode } from "../../../host";
import { LongText } from "../../../markdown/LongText";
import { useConversation, useNode } from "../conversation/context";
import { Markdown } from "../markdown/Markdown";
import { Line } from "./Line";
import { summarize } from "./summary";
import { TaskList } from "./TaskList";
import { ToolDetail } from "./ToolDetail";

function Detail({ node }: { node: TimelineNode }): ReactNode {
  const { projectId } = useConversation().ref;
  const active = node.status === "active";
  // All that a successful record answers is an id, for the model.
  if (node.kind === "tool" && node.tool.name === "memory_record" && node.status === "done")
    return <ToolDetail text="" tool={node.tool} active={false} />;
  if (node.kind === "tool") return <ToolDetail text={node.text} tool={node.tool} active={active} />;
  if (node.kind === "text")
    return <Markdown projectId={projectId} text={node.text} streaming={active} />;
  return <LongText text={node.text.trim()} className="text-ink-muted text-sm" />;
}

/** One node of the process track: a line that opens to the whole of it. */
export const Step = memo(function Step({ id }: { id: string }): ReactNode {
  const node = useNode(id);
  if (!node) return null;
  const subtasks = node.kind === "tool" ? node.tool.subtasks : null;
  return (
    <Line
      summary={summarize(node)}
      status={node.status}
      spoken={node.kind === "text"}
      unfolded={subtasks !== null}
    >
      {subtasks ? <TaskList tasks={subtasks.tasks} /> : <Detail node={node} />}
    </Line>
  );
});
