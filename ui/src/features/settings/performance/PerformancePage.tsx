import type { ReactNode } from "react";
import { Badge, formatDuration, formatSize, Row, Rows, Section } from "../../../design";
import { type Streams, useStream } from "../../../host";
import { moduleNames } from "../../shell";
import { Streamed } from "../Streamed";
import { RenderingSection } from "./RenderingSection";

type Snapshot = Streams["app.performance"]["event"];

const kinds = {
  work: { order: 0, tone: "brand", label: "进行中" },
  idle: { order: 1, tone: "plain", label: "待命" },
  service: { order: 2, tone: "plain", label: "常驻" },
} as const;

function formatMs(ms: number): string {
  return ms < 1000 ? `${Math.round(ms)} 毫秒` : `${(ms / 1000).toFixed(1)} 秒`;
}

function Figure({ label, value, note }: { label: string; value: string; note: string }): ReactNode {
  return (
    <div className="p-4 tabular-nums">
      <dt className="text-ink-muted text-sm">{label}</dt>
      <dd className="mt-1 font-semibold text-xl">{value}</dd>
      <dd className="mt-0.5 text-ink-muted text-xs">{note}</dd>
    </div>
  );
}

function Figures({ processes, lag, stalls }: Snapshot): ReactNode {
  const memory = processes.reduce((sum, each) => sum + each.memory, 0);
  return (
    <dl className="grid grid-cols-3 divide-x rounded-xl border bg-surface">
      <Figure label="内存" value={formatSize(memory)} note={`${processes.length} 个进程合计`} />
      <Figure
        label="后台延迟"
        value={formatMs(lag.latestMs)}
        note={`最长 ${formatMs(lag.worstMs)}`}
      />
      <Figure
        label="界面卡顿"
        value={`${stalls.count} 次`}
        note={
          stalls.count === 0
            ? "启动以来一直流畅"
            : `共 ${formatMs(stalls.totalMs)}，最长 ${formatMs(stalls.worstMs)}`
        }
      />
    </dl>
  );
}

function Leases({ leases }: Snapshot): ReactNode {
  const sorted = leases.toSorted((a, b) => kinds[a.kind].order - kinds[b.kind].order);
  return (
    <Section
      title="后台任务"
      description="有任务进行时，电脑不会自动睡眠。待命的任务在你离开模块后就会结束。"
    >
      <Rows>
        {sorted.map(({ module, kind, reason, count, since }) => (
          <Row
            key={`${module} ${kind} ${reason}`}
            label={
              <>
                {reason}
                <span className="ml-2 text-ink-muted text-sm">
                  {[count > 1 && `${count} 个`, module && moduleNames[module].product]
                    .filter(Boolean)
                    .join(" · ")}
                </span>
              </>
            }
          >
            <span className="text-ink-muted text-sm">{formatDuration(Date.now() - since)}</span>
            <span className="flex w-13 justify-end">
              <Badge tone={kinds[kind].tone}>{kinds[kind].label}</Badge>
            </span>
          </Row>
        ))}
        {sorted.length === 0 && <Row label="现在没有后台任务" />}
      </Rows>
    </Section>
  );
}

function Processes({ processes }: Snapshot): ReactNode {
  return (
    <Section title="进程" description="Makelore 和它启动的程序，退出时会一起结束。">
      <Rows>
        {processes.map(({ pid, name, memory }) => (
          <Row
            key={pid}
            label={
              <>
                {name}
                <span className="ml-2 text-ink-muted text-sm">进程号 {pid}</span>
              </>
            }
          >
            {formatSize(memory)}
          </Row>
        ))}
      </Rows>
    </Section>
  );
}

export function PerformancePage(): ReactNode {
  return (
    <Streamed stream={useStream("app.performance", null)}>
      {(snapshot) => (
        <>
          <Figures {...snapshot} />
          {/* Above the lists, whose changing length would move the switch under the pointer. */}
          <RenderingSection />
          <Leases {...snapshot} />
          <Processes {...snapshot} />
        </>
      )}
    </Streamed>
  );
}
