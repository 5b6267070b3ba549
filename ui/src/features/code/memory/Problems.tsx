import { useMutation } from "@tanstack/react-query";
import { CircleAlert, CircleCheck, RefreshCw, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Button, EmptyState, Loaded, toast } from "../../../design";
import { type Commands, call } from "../../../host";
import { useMemory, useRead } from "./context";

type Problem = Commands["memory.problems"]["result"][number];

/** One bad merge can break thousands of cards in the same way. */
const SHOWN = 200;

function ProblemRow({ problem }: { problem: Problem }): ReactNode {
  const { go, showFile } = useMemory();
  const { isError, message, fix, file, line, cardId } = problem;
  const Icon = isError ? CircleAlert : TriangleAlert;
  return (
    <li className="flex items-start gap-3 p-4">
      <Icon
        role="img"
        aria-label={isError ? "错误" : "提醒"}
        className={`mt-0.75 size-4 ${isError ? "text-danger" : "text-warning"}`}
      />
      <div className="wrap-anywhere min-w-0 flex-1">
        <p>{message}</p>
        <p className="mt-0.5 text-ink-muted text-sm">{fix}</p>
        {file !== null && (
          <button
            type="button"
            className="link mt-1 text-left font-mono text-xs"
            onClick={() => showFile(file)}
          >
            {file}
            {line !== null && ` 第 ${line} 行`}
          </button>
        )}
      </div>
      {cardId !== null && (
        <Button size="sm" onClick={() => go({ view: "cards", card: cardId })}>
          打开卡片
        </Button>
      )}
    </li>
  );
}

export function Problems(): ReactNode {
  const { projectId } = useMemory();
  const problems = useRead("memory.problems", {});
  const rebuild = useMutation({
    mutationFn: () => call("memory.rebuild", { projectId }),
    onSuccess() {
      toast.success("索引已重建");
      void problems.refetch();
    },
    onError: toast.error,
  });
  const rebuildButton = (
    <Button icon={RefreshCw} loading={rebuild.isPending} onClick={() => rebuild.mutate()}>
      重建索引
    </Button>
  );
  return (
    <Loaded query={problems}>
      {(found) =>
        found.length === 0 ? (
          <EmptyState
            icon={CircleCheck}
            title="没有发现问题"
            description="每张卡片都读得懂，关联也都完好。搜索结果不对时，可以重建索引，卡片不会改动。"
            action={rebuildButton}
            className="flex-1"
          />
        ) : (
          <div className="overflow-y-auto">
            <div className="mx-auto max-w-3xl p-6">
              <div className="flex items-center gap-4">
                <div className="flex-1">
                  <h2 className="font-semibold text-lg">发现 {found.length} 个问题</h2>
                  <p className="mt-1 text-ink-muted text-sm">
                    改好之后，问题会自己消失。重建索引会重新读一遍所有卡片，不会改动它们。
                    {found.length > SHOWN && `这里先列出 ${SHOWN} 个。`}
                  </p>
                </div>
                {rebuildButton}
              </div>
              <ul aria-label="问题" className="mt-4 divide-y rounded-xl border">
                {found.slice(0, SHOWN).map((problem, index) => (
                  // biome-ignore lint/suspicious/noArrayIndexKey: problems have no identity, and rows no state.
                  <ProblemRow key={index} problem={problem} />
                ))}
              </ul>
            </div>
          </div>
        )
      }
    </Loaded>
  );
}
