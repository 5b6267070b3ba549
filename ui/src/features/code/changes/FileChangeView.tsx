import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { Ellipsis, FileDown, FileQuestion } from "lucide-react";
import type { ReactNode } from "react";
import { Button, EmptyState, keyboardScroll, Loaded, Notice, toast } from "../../../design";
import { type ConversationRef, call, download, type FileChange, saveFile } from "../../../host";
import { nameOf } from "../../../source/names";
import { numbered } from "../../../source/numbering";
import { Source } from "../../../source/Source";

const withoutLines = {
  binary: { title: "这不是文本文件", description: "图片、声音这类文件没法逐行比较。" },
  tooLarge: { title: "文件太大", description: "只记下了它有改动，没有逐行比较。" },
  text: { title: "没有哪一行文字不同", description: "它是空文件，或者只有编码、换行方式变了。" },
};

/** `version` is any value that changes when the files do. */
export type Subject = { at: ConversationRef; version?: unknown };

type FileChangeViewProps = Subject & { turnId: string; file: FileChange };

export function FileChangeView({ at, version, turnId, file }: FileChangeViewProps): ReactNode {
  const { path, hasEarlier } = file;
  const request = { ...at, turnId, path };
  const diff = useQuery({
    queryKey: ["changes.diff", request, version],
    queryFn: () => call("changes.diff", request),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const saveEarlier = useMutation({
    // Another name, so that accepting the suggestion cannot replace the file itself.
    mutationFn: async () =>
      saveFile(`修改前-${nameOf(path)}`, new Blob([await download("changes.earlier", request)])),
    onSuccess: (saved) => saved && toast.success("修改前的内容已另存"),
    onError: toast.error,
  });

  return (
    <section aria-label={path} className="flex min-w-0 flex-1 flex-col">
      <header className="flex h-12 shrink-0 items-center gap-3 border-b px-4">
        <h3 title={path} className="flex-1 truncate font-medium font-mono text-sm">
          {path}
        </h3>
        {hasEarlier && (
          <Button
            size="sm"
            icon={FileDown}
            loading={saveEarlier.isPending}
            onClick={() => saveEarlier.mutate()}
          >
            另存修改前的内容
          </Button>
        )}
        {!hasEarlier && file.kind !== "added" && (
          <span className="text-ink-muted text-sm">修改前的内容没有留存</span>
        )}
      </header>
      <div ref={keyboardScroll} className="min-h-0 flex-1 overflow-y-auto -outline-offset-2">
        <Loaded query={diff}>
          {(result) =>
            result.kind !== "text" || result.hunks.length === 0 ? (
              <EmptyState icon={FileQuestion} {...withoutLines[result.kind]} className="h-full" />
            ) : (
              <>
                {result.truncated && (
                  <Notice className="m-3">改动很多，只显示了前面的部分。</Notice>
                )}
                {result.hunks.map((hunk, index) => (
                  <div key={`${hunk.oldStart} ${hunk.newStart}`}>
                    {index > 0 && (
                      <div className="border-y bg-surface py-1 pl-9 text-ink-faint">
                        <Ellipsis />
                      </div>
                    )}
                    <Source path={path} lines={numbered(hunk)} />
                  </div>
                ))}
              </>
            )
          }
        </Loaded>
      </div>
    </section>
  );
}
