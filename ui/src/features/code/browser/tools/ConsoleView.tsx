import { CircleX, TriangleAlert } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Badge, keyboardScroll, type Segment } from "../../../../design";
import { call, useStream } from "../../../../host";
import { usePanel } from "../panel";
import { quoteMessage } from "../quotes";
import { Log, LogRow, type ViewProps } from "./Log";

type Filter = "all" | "warning" | "error";

const filters: Segment<Filter>[] = [
  { value: "all", label: "全部" },
  { value: "warning", label: "警告" },
  { value: "error", label: "错误" },
];
const nothing = {
  all: "网页的输出和报错会显示在这里。",
  warning: "没有警告。",
  error: "没有错误。",
};
const marks = {
  log: null,
  warning: <TriangleAlert role="img" aria-label="警告" className="mt-0.5" />,
  error: <CircleX role="img" aria-label="错误" className="mt-0.5" />,
};

export function ConsoleView({ url, tell }: ViewProps): ReactNode {
  const { projectId } = usePanel();
  const stream = useStream("browser.console", { projectId });
  const [filter, setFilter] = useState<Filter>("all");
  const entries = (stream.data ?? []).filter(({ level }) => filter === "all" || level === filter);
  return (
    <Log
      label="控制台"
      stream={stream}
      filters={filters}
      filter={filter}
      onFilter={setFilter}
      onClear={() => call("browser.clearConsole", { projectId })}
      empty={nothing[filter]}
      rows={entries.map((entry) => (
        <LogRow key={entry.id} tone={entry.level} onTell={() => tell(quoteMessage(url, entry))}>
          {marks[entry.level]}
          {entry.count > 1 && <Badge>{entry.count} 次</Badge>}
          <span
            ref={keyboardScroll}
            className="wrap-anywhere max-h-36 min-w-0 flex-1 overflow-y-auto -outline-offset-2 whitespace-pre-wrap"
          >
            {entry.text}
          </span>
          <span title={entry.source ?? undefined} className="max-w-1/3 truncate text-ink-muted">
            {entry.source}
          </span>
        </LogRow>
      ))}
    />
  );
}
