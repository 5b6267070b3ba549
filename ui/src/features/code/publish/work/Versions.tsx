import type { ReactNode } from "react";
import { Button, formatSize, formatWhen } from "../../../../design";
import type { Work } from "../../../../host";
import { VersionBadge } from "../../../../review";

type VersionsProps = { work: Work; onRestore: (number: number) => void };

export function Versions({ work, onRestore }: VersionsProps): ReactNode {
  const { versions, liveVersion, takenDown } = work;
  return (
    <ul aria-label="版本" className="px-4 py-2 text-sm">
      {versions.map((version, index) => {
        const { number, status, reason, submittedAt, bytes } = version;
        return (
          <li key={number} aria-label={`第 ${number} 版`}>
            <div className="flex min-h-9 items-center gap-2">
              <span className="font-medium tabular-nums">第 {number} 版</span>
              <VersionBadge work={work} version={version} />
              <span className="flex-1 text-ink-muted">
                {formatWhen(submittedAt * 1000)} · {formatSize(bytes)}
              </span>
              {status === "approved" && number !== liveVersion && takenDown === null && (
                <Button size="sm" onClick={() => onRestore(number)}>
                  {number < (liveVersion ?? 0) ? "回滚到这一版" : "发布这一版"}
                </Button>
              )}
            </div>
            {/* The newest rejection has a notice of its own. */}
            {reason && (index > 0 || status !== "rejected") && (
              <p className="wrap-anywhere mb-1 whitespace-pre-line text-ink-muted">{reason}</p>
            )}
          </li>
        );
      })}
    </ul>
  );
}
