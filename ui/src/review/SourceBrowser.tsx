import { clsx } from "clsx";
import { FileCheck } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, Checkbox, EmptyState } from "../design";
import type { VersionReview } from "../host/bindings";
import { FileView, type SourceOfVersion } from "./FileView";
import { SourceTree } from "./SourceTree";

type SourceBrowserProps = SourceOfVersion & { review: VersionReview; className?: string };

/** A version's source, and how it differs from the last approved one. */
export function SourceBrowser({
  review: { files, comparedWith },
  className,
  ...source
}: SourceBrowserProps): ReactNode {
  const isCompared = comparedWith !== null;
  const [onlyChanges, setOnlyChanges] = useState(true);
  const [path, setPath] = useState("index.html");
  const changed = files.filter((file) => file.change);
  const listed = isCompared && onlyChanges ? changed : files;
  const shown = listed.find((file) => file.path === path) ?? listed[0];

  return (
    <div className={clsx("flex min-h-0 overflow-hidden", className)}>
      <nav aria-label="源代码文件" className="flex w-60 shrink-0 flex-col border-r bg-surface">
        <div className="flex flex-col gap-1.5 px-3 py-2.5 text-sm">
          <p className="text-ink-muted text-xs">
            {isCompared
              ? `和第 ${comparedWith} 版相比，${changed.length} 个文件有改动`
              : `共 ${files.length} 个文件`}
          </p>
          {isCompared && (
            <Checkbox checked={onlyChanges} onCheckedChange={setOnlyChanges}>
              只看改动
            </Checkbox>
          )}
        </div>
        <div className="min-h-0 flex-1 overflow-y-auto px-2 pb-2">
          <SourceTree files={listed} selected={shown} onSelect={setPath} marked={isCompared} />
        </div>
      </nav>
      {shown ? (
        <FileView key={shown.path} {...source} entry={shown} />
      ) : (
        <EmptyState
          icon={FileCheck}
          title={files.length > 0 ? "源代码没有改动" : "这一版没有附上源代码"}
          description="运行的是作者另外提交的构建结果，请以试玩看到的为准。"
          action={
            files.length > 0 && <Button onClick={() => setOnlyChanges(false)}>查看全部文件</Button>
          }
          className="flex-1"
        />
      )}
    </div>
  );
}
