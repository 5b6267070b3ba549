import type { ReactNode } from "react";

const STEPS = [
  ["提交", "写一句介绍，选一张封面，等它自动检查一遍。"],
  ["审核", "在学校由老师审核；自己一个人用，就自己看一遍。"],
  ["分享", "通过后得到一个链接。改了再提交，链接不变。"],
];

/** What lies ahead of a project that has never been submitted. */
export function Outline(): ReactNode {
  return (
    <ol aria-label="发布的步骤" className="grid grid-cols-3 gap-3">
      {STEPS.map(([title, text], index) => (
        <li key={title} className="rounded-xl bg-surface p-4 text-sm">
          <p className="font-medium">
            {index + 1}. {title}
          </p>
          <p className="mt-1 text-ink-muted">{text}</p>
        </li>
      ))}
    </ol>
  );
}
