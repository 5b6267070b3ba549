import { clsx } from "clsx";
import { ChartColumn } from "lucide-react";
import type { ReactNode } from "react";
import { EmptyState, Tooltip } from "../design";
import type { Ability } from "../host/bindings";
import { type Bar, type Chart, type DailyUsage, formatDate, toChart } from "./chart";
import { abilityNames, formatPoints } from "./names";

/** Neighbours in a stack differ in lightness, and not only in hue. */
const colours: Record<Ability, string> = {
  chat: "bg-brand",
  image: "bg-spark",
  video: "bg-spark-pale",
  transcription: "bg-brand-mid",
  speech: "bg-success",
};

const MOST_LABELS = 7;

function Column({ bar, top, labelled }: { bar: Bar; top: number; labelled: boolean }): ReactNode {
  const tip = (
    <>
      <p>
        {formatDate(bar.date)}：{formatPoints(bar.total)} 点
      </p>
      {bar.parts.map(({ ability, points }) => (
        <p key={ability} className="opacity-75">
          {abilityNames[ability]} {formatPoints(points)}
        </p>
      ))}
    </>
  );
  return (
    <Tooltip content={tip}>
      <div className="relative flex min-w-0 flex-1 flex-col-reverse items-center rounded-t-sm hover:bg-ink/4">
        {bar.parts.map(({ ability, points }) => (
          <div
            key={ability}
            style={{ height: `${(points / top) * 100}%` }}
            className={clsx("min-h-0.5 w-2/3 max-w-8", colours[ability])}
          />
        ))}
        {labelled && (
          <span className="absolute top-full mt-1.5 whitespace-nowrap">{formatDate(bar.date)}</span>
        )}
      </div>
    </Tooltip>
  );
}

/** The same numbers, for those who cannot see the bars. */
function Table({ bars, totals }: Chart): ReactNode {
  return (
    <div className="sr-only">
      <table>
        <caption>每天用掉的设计点</caption>
        <thead>
          <tr>
            <th scope="col">日期</th>
            {totals.map(({ ability }) => (
              <th key={ability} scope="col">
                {abilityNames[ability]}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {bars
            .filter(({ parts }) => parts.length > 0)
            .map(({ date, parts }) => (
              <tr key={date}>
                <th scope="row">{formatDate(date)}</th>
                {totals.map(({ ability }) => (
                  <td key={ability}>
                    {formatPoints(parts.find((part) => part.ability === ability)?.points ?? 0)}
                  </td>
                ))}
              </tr>
            ))}
        </tbody>
      </table>
    </div>
  );
}

/** Points by day, stacked by ability. */
export function UsageChart({ usage }: { usage: DailyUsage }): ReactNode {
  const chart = toChart(usage);
  const { bars, totals, top } = chart;
  if (totals.length === 0) {
    return (
      <EmptyState
        icon={ChartColumn}
        title={`最近 ${bars.length} 天还没有用量`}
        description="用过服务器提供的模型之后，每天的设计点会画在这里。"
        className="rounded-xl border"
      />
    );
  }
  const step = Math.ceil(bars.length / MOST_LABELS);
  return (
    <figure aria-label="用量图" className="relative rounded-xl border p-4">
      <div
        aria-hidden
        className="mt-2 mr-3 mb-9 flex h-36 select-none gap-2 text-ink-muted text-xs tabular-nums"
      >
        <div className="-my-2 flex flex-col justify-between text-right">
          {[top, top / 2, 0].map((mark) => (
            <span key={mark}>{formatPoints(mark)}</span>
          ))}
        </div>
        <div className="relative flex min-w-0 flex-1 border-y border-b-line-strong">
          <div className="absolute inset-x-0 top-1/2 border-t" />
          {bars.map((bar, index) => (
            // Counted from the end, so that today is always named.
            <Column
              key={bar.date}
              bar={bar}
              top={top}
              labelled={(bars.length - 1 - index) % step === 0}
            />
          ))}
        </div>
      </div>
      <figcaption className="flex flex-wrap gap-x-5 gap-y-1 text-sm">
        {totals.map(({ ability, points, calls }) => (
          <span key={ability} className="flex items-center gap-1.5">
            <span className={clsx("size-2.5 rounded-xs", colours[ability])} />
            {abilityNames[ability]}
            <span className="text-ink-muted tabular-nums">
              {formatPoints(points)} 点 · {calls} 次
            </span>
          </span>
        ))}
      </figcaption>
      <Table {...chart} />
    </figure>
  );
}
