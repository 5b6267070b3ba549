import type { ReactNode } from "react";

export function LineCounts({ added, removed }: { added: number; removed: number }): ReactNode {
  if (added + removed === 0) return null;
  return (
    <span
      role="img"
      aria-label={`增加 ${added} 行，删除 ${removed} 行`}
      className="flex shrink-0 gap-1.5 font-mono text-xs"
    >
      <span className="text-success">+{added}</span>
      <span className="text-danger">−{removed}</span>
    </span>
  );
}
