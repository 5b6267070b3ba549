import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { LoadFailed, Loading, Section, Segmented } from "../../design";
import { type Balance, call } from "../../host";
import { formatPoints, periodNames, UsageChart } from "../../services";
import { useBalance } from "./useBalance";

const spans = [
  { value: "7", label: "7 天" },
  { value: "30", label: "30 天" },
] as const;

const renewals = {
  day: "每天重新计算",
  week: "每周重新计算",
  month: "每月重新计算",
  total: "用完请找老师",
};

function Figure({
  name,
  note,
  children,
}: {
  name: string;
  note?: string;
  children: string;
}): ReactNode {
  return (
    <div className="flex-1 px-4 py-3">
      <dt className="text-ink-muted text-sm">{name}</dt>
      <dd>
        <span className="font-semibold text-xl tabular-nums">{children}</span>
        {note && <span className="ml-2 text-ink-muted text-xs">{note}</span>}
      </dd>
    </div>
  );
}

function Figures({ period, used, allowance, remaining }: Balance): ReactNode {
  // Less is left than the user's own allowance explains, so it is the class's pool that is short.
  const pooled = remaining !== null && (allowance === null || remaining < allowance - used - 0.01);
  return (
    <dl className="flex divide-x rounded-xl border">
      <Figure name={`${periodNames[period]}已用`}>{`${formatPoints(used)} 点`}</Figure>
      {remaining === null ? (
        <Figure name="额度">不限</Figure>
      ) : (
        <Figure
          name="剩余"
          note={pooled ? "全班共用" : undefined}
        >{`${formatPoints(remaining)} 点`}</Figure>
      )}
      {allowance !== null && (
        <Figure name="额度" note={renewals[period]}>{`${formatPoints(allowance)} 点`}</Figure>
      )}
    </dl>
  );
}

export function MyUsage(): ReactNode {
  const [days, setDays] = useState<"7" | "30">("7");
  const balance = useBalance();
  const usage = useQuery({
    queryKey: ["services.usage", days],
    queryFn: () => call("services.usage", { days: Number(days) }),
    placeholderData: keepPreviousData,
  });

  function content(): ReactNode {
    const error = balance.error ?? usage.error;
    if (error)
      return <LoadFailed error={error} onRetry={() => [balance.refetch(), usage.refetch()]} />;
    if (!balance.data || !usage.data) return <Loading />;
    return (
      <>
        <Figures {...balance.data} />
        <UsageChart usage={usage.data} />
      </>
    );
  }

  return (
    <Section
      title="我的设计点"
      description="设计点记录上面这些能力的用量。"
      action={<Segmented label="时间范围" options={spans} value={days} onValueChange={setDays} />}
    >
      {content()}
    </Section>
  );
}
