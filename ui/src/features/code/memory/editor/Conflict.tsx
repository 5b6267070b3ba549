import type { ReactNode } from "react";
import { keyboardScroll, Notice } from "../../../../design";
import { relationName, statuses } from "../names";
import type { Fields } from "./draft";

const LABELS: Record<keyof Fields, string> = {
  title: "标题",
  body: "内容",
  status: "状态",
  tags: "标签",
  aliases: "别名",
  files: "相关文件",
  links: "关联",
};

function textOf(fields: Fields, name: keyof Fields): string {
  if (name === "status") return statuses.name(fields.status);
  if (name !== "links") return fields[name];
  return fields.links
    .map(({ relation, title, id }) => `${relationName(relation)}：${title ?? id}`)
    .join("\n");
}

type ConflictProps = { theirs: Fields; clashes: (keyof Fields)[]; action: ReactNode };

/** The card changed while it was being edited. Shows what saving would replace. */
export function Conflict({ theirs, clashes, action }: ConflictProps): ReactNode {
  if (clashes.length === 0) {
    return <Notice>这张卡片刚在别处改过。两边的修改不冲突，已经合在一起，看一看再保存。</Notice>;
  }
  return (
    <Notice tone="warning" action={action}>
      <p>这张卡片刚在别处改过，还没有保存。你写的都还在，保存会替换下面这些：</p>
      <dl
        ref={keyboardScroll}
        className="mt-2 grid max-h-32 grid-cols-[auto_1fr] gap-x-3 gap-y-1 overflow-y-auto -outline-offset-2 rounded-md bg-canvas px-3 py-2"
      >
        {clashes.map((name) => (
          <div key={name} className="contents">
            <dt className="text-ink-muted">{LABELS[name]}</dt>
            <dd className="whitespace-pre-wrap">{textOf(theirs, name) || "（空）"}</dd>
          </div>
        ))}
      </dl>
    </Notice>
  );
}
