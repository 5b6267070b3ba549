import { Ellipsis } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { Notice } from "../design";
import { Source, SourceText } from "../source/Source";
import { compare } from "./compare";

type ChangesProps = { path: string; before: string; after: string };

export function Changes({ path, before, after }: ChangesProps): ReactNode {
  const runs = useMemo(() => compare(before, after), [before, after]);
  if (!runs?.length) {
    return (
      <>
        <Notice className="m-3">
          {runs ? "文字没有变，只有编码或换行方式变了。" : "改动太多，没法逐行比较。"}
          下面是这一版的全文。
        </Notice>
        <SourceText path={path} text={after} />
      </>
    );
  }
  return runs.map((lines, index) => (
    <div key={lines[0]?.numbers.join()}>
      {index > 0 && (
        <div className="border-y bg-surface py-1 pl-9 text-ink-faint">
          <Ellipsis />
        </div>
      )}
      <Source path={path} lines={lines} />
    </div>
  ));
}
