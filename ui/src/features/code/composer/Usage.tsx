import type { ReactNode } from "react";
import { Tooltip } from "../../../design";
import { useView } from "../conversation/context";

const NEARLY_FULL_PERCENT = 80;
const compact = new Intl.NumberFormat("zh-CN", { notation: "compact", maximumFractionDigits: 1 });

function count(tokens: number): string {
  return compact.format(tokens).replace(/(?=[万亿])/, " ");
}

/** How full the model's context is, as a ring, with the token counts behind it. */
export function Usage({ contextWindow }: { contextWindow: number | undefined }): ReactNode {
  const usage = useView((view) => view.transcript?.state.usage);
  if (!usage || usage.inputTokens + usage.outputTokens === 0) return null;

  const { inputTokens, outputTokens, contextTokens: used } = usage;
  const known = used !== null && contextWindow !== undefined;
  const percent = known ? Math.min(100, Math.ceil((used / contextWindow) * 100)) : 0;
  const context = known
    ? `上下文已用 ${percent}%（${count(used)} / ${count(contextWindow)}）`
    : "上下文用量会在下次回答后更新";
  const colour = percent >= NEARLY_FULL_PERCENT ? "stroke-spark" : "stroke-ink-faint";
  const total = `本对话累计输入 ${count(inputTokens)}、输出 ${count(outputTokens)} token`;

  return (
    <Tooltip
      content={
        <>
          <p>{context}</p>
          <p>{total}</p>
          <p className="opacity-70">上下文快满时会自动整理</p>
        </>
      }
    >
      <button
        type="button"
        aria-label={`${context}，${total}`}
        className="grid size-7 shrink-0 place-items-center rounded-md"
      >
        <svg aria-hidden viewBox="0 0 16 16" fill="none" className={`size-4 ${colour}`}>
          <circle cx={8} cy={8} r={6.5} strokeWidth={1.2} />
          {/* A wedge inside the ring, since an arc along it would pass for a spinner. */}
          <circle
            cx={8}
            cy={8}
            r={2.25}
            strokeWidth={4.5}
            pathLength={100}
            strokeDasharray={`${Math.max(percent, 4)} 100`}
            transform="rotate(-90 8 8)"
          />
        </svg>
      </button>
    </Tooltip>
  );
}
