import { useQuery } from "@tanstack/react-query";
import { FileQuestion } from "lucide-react";
import { lazy, type ReactNode, Suspense, useState } from "react";
import {
  EmptyState,
  formatSize,
  keyboardScroll,
  Loaded,
  Loading,
  Notice,
  Segmented,
} from "../design";
import type { SourceEntry, SourceFile } from "../host/bindings";
import { SourceText } from "../source/Source";

const Changes = lazy(async () => ({ default: (await import("./Changes")).Changes }));

const views = [
  { value: "changes", label: "改动" },
  { value: "whole", label: "全文" },
] as const;

export type SourceOfVersion = {
  /** Names the work and its version. */
  queryKey: unknown[];
  load: (path: string) => Promise<SourceFile>;
};

type ContentProps = { path: string; file: SourceFile; compared: boolean };

function Content({ path, file: { before, after, isText }, compared }: ContentProps): ReactNode {
  if (!isText) {
    return (
      <EmptyState
        icon={FileQuestion}
        title="这个文件没法显示"
        description="它是图片、声音这类文件，或者超过了 512 KB。可以试玩作品，看看它的效果。"
        className="h-full"
      />
    );
  }
  if (compared && before !== null && after !== null) {
    return (
      <Suspense fallback={<Loading />}>
        <Changes path={path} before={before} after={after} />
      </Suspense>
    );
  }
  return (
    <>
      {after === null && <Notice className="m-3">这一版删除了它。下面是原来的内容。</Notice>}
      <SourceText path={path} text={after ?? before ?? ""} />
    </>
  );
}

export function FileView({
  queryKey,
  load,
  entry: { path, bytes, change },
}: SourceOfVersion & { entry: SourceEntry }): ReactNode {
  const [view, setView] = useState<"changes" | "whole">("changes");
  const query = useQuery({
    queryKey: [...queryKey, path],
    queryFn: () => load(path),
    // A submitted version never changes.
    staleTime: "static",
    gcTime: 0,
  });
  const comparable = change === "modified" && query.data?.isText === true;
  return (
    <section aria-label={path} className="flex min-w-0 flex-1 flex-col">
      <header className="flex h-10 shrink-0 items-center gap-3 border-b px-4">
        <h3 title={path} className="truncate font-medium font-mono text-sm">
          {path}
        </h3>
        <span className="flex-1 whitespace-nowrap text-ink-muted text-xs">{formatSize(bytes)}</span>
        {comparable && (
          <Segmented label="显示" size="sm" options={views} value={view} onValueChange={setView} />
        )}
      </header>
      <div ref={keyboardScroll} className="min-h-0 flex-1 overflow-y-auto -outline-offset-2">
        <Loaded query={query}>
          {(file) => (
            <Content path={path} file={file} compared={comparable && view === "changes"} />
          )}
        </Loaded>
      </div>
    </section>
  );
}
