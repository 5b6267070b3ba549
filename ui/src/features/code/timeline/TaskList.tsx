import { clsx } from "clsx";
import type { ReactNode } from "react";
import type { Subtask } from "../../../host";
import { LongText } from "../../../markdown/LongText";
import { useConversation } from "../conversation/context";
import { Markdown } from "../markdown/Markdown";
import { firstLine } from "./format";
import { Line } from "./Line";
import { boundary, taskLine } from "./subtasks";
import { notes } from "./summary";

function Part({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <div className="flex gap-3 px-3 py-2">
      <dt className="shrink-0 select-none text-ink-muted">{label}</dt>
      <dd
        // biome-ignore lint/a11y/noNoninteractiveTabindex: WebKit cannot scroll it by keyboard otherwise.
        tabIndex={0}
        className="wrap-anywhere max-h-56 min-w-0 flex-1 overflow-y-auto"
      >
        {children}
      </dd>
    </div>
  );
}

function Steps({ steps }: Pick<Subtask, "steps">): ReactNode {
  return (
    <ol>
      {steps.map(({ label, subject, status }, index) => (
        <li
          // biome-ignore lint/suspicious/noArrayIndexKey: a step has no id, and holds no state.
          key={index}
          className={clsx(
            "flex items-baseline gap-2 whitespace-nowrap",
            status === "failed" && "text-danger",
          )}
        >
          <span className={clsx(status === "active" && "shimmer")}>{label}</span>
          <span title={subject} className="truncate font-mono text-xs">
            {firstLine(subject)}
          </span>
          <span className="text-xs">{notes[status]}</span>
        </li>
      ))}
    </ol>
  );
}

function TaskDetail({ task }: { task: Subtask }): ReactNode {
  const { projectId } = useConversation().ref;
  const { status, steps, result } = task;
  return (
    <dl className="divide-y rounded-lg border bg-surface text-ink-soft text-sm">
      <Part label="任务">
        <LongText text={task.task.trim()} />
      </Part>
      <Part label="权限">{boundary(task)}</Part>
      {steps.length > 0 && (
        <Part label="步骤">
          <Steps steps={steps} />
        </Part>
      )}
      {result && status === "done" && (
        <Part label="结果">
          <Markdown projectId={projectId} text={result} streaming={false} />
        </Part>
      )}
      {result && status !== "done" && (
        <Part label="原因">
          <LongText text={result} className={clsx(status === "failed" && "text-danger")} />
        </Part>
      )}
    </dl>
  );
}

/** The tasks of one call to sub-agents, each a line of its own. */
export function TaskList({ tasks }: { tasks: Subtask[] }): ReactNode {
  return (
    <ol aria-label="子任务" className="-mt-0.5 -mb-2 -ml-1.5">
      {tasks.map((task, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a task is known by its position.
        <Line key={index} {...taskLine(task)}>
          <TaskDetail task={task} />
        </Line>
      ))}
    </ol>
  );
}
