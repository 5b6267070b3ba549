import { clsx } from "clsx";
import { TriangleAlert } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { Button, Notice, useCountdown } from "../../../design";
import type { DesignForm, Workspace } from "../../../host";
import { formatPoints } from "../../../services";
import { useSignedIn } from "../../account";
import { MissingAbility, Trouble, useBalance, useExplained } from "../../services";
import { inWords, mediumNames, mediumOf, stateOf } from "../fields";
import { useStudio, useView } from "../state/context";
import { isOpen, isOutdated } from "../state/shown";
import type { Order, Quoted } from "../state/state";
import { Unknown } from "../Unknown";

/** What is left of a capped allowance, asked again whenever something may have been charged. */
function useRemaining({ runs, tasks }: Workspace, quoteId: string | undefined): number | null {
  const { data, refetch } = useBalance();
  const spending = [
    quoteId,
    tasks.at(-1)?.id,
    tasks.filter(isOpen).length,
    runs.at(-1)?.status,
  ].join();
  // biome-ignore lint/correctness/useExhaustiveDependencies: a change in `spending` is the signal to ask.
  useEffect(() => void refetch(), [spending, refetch]);
  return data?.remaining ?? null;
}

type QuoteViewProps = { order: Extract<Order, Quoted>; remaining: number | null; first: boolean };

function QuoteView({ order, remaining, first }: QuoteViewProps): ReactNode {
  const { quote, deadline, phase } = order;
  const studio = useStudio();
  const left = useCountdown(deadline);
  const outdated = useView((view) => isOutdated(view, quote));
  const atSchool = Boolean(useSignedIn()?.server.address);
  const error = phase === "quoted" ? order.error : null;
  const unknown = phase === "confirming" ? order.unknown : null;
  const lapsed = phase === "quoted" && (outdated || left === 0 || error?.code === "conflict");
  const short = phase === "quoted" && !error && remaining !== null && remaining < quote.points;
  const facts = [
    ["媒介", mediumNames[quote.medium]],
    ["画幅", quote.aspect],
    ["数量", `${quote.count} ${quote.medium === "video" ? "段" : "张"}`],
    ...(quote.durationSeconds === null ? [] : [["时长", `${quote.durationSeconds} 秒`]]),
    ["格式", quote.format],
  ];
  const warnings = short
    ? [...quote.warnings, "剩余的设计点不够。可以少生成一些，或者请老师增加额度。"]
    : quote.warnings;

  return (
    <section aria-label="报价" className="flex animate-appear flex-col gap-2.5">
      <div className={clsx("flex flex-col gap-2.5 px-1", lapsed && "text-ink-muted")}>
        <div className="flex items-baseline gap-2">
          <p className={clsx("font-semibold text-xl tabular-nums", lapsed && "line-through")}>
            {formatPoints(quote.points)} <span className="font-medium text-sm">设计点</span>
          </p>
          <p className="flex-1 text-ink-muted text-xs">
            {remaining !== null && `剩余 ${formatPoints(remaining)} 点`}
          </p>
          {phase === "quoted" && !lapsed && (
            <p role="timer" className="text-ink-muted text-xs tabular-nums">
              报价 {left > 60 ? `${Math.ceil(left / 60)} 分钟` : `${left} 秒`}内有效
            </p>
          )}
        </div>
        <dl className="flex divide-x rounded-lg bg-surface py-1.5 text-center">
          {facts.map(([name, value]) => (
            <div key={name} className="flex-1">
              <dt className="text-ink-muted text-xs">{name}</dt>
              <dd className="font-medium text-sm">{value}</dd>
            </div>
          ))}
        </dl>
        {warnings.map((warning) => (
          <p key={warning} className="flex gap-1.5 text-warning text-xs">
            <TriangleAlert className="mt-0.5" />
            {warning}
          </p>
        ))}
        {atSchool && first && (
          <p className="text-ink-muted text-xs">
            老师和管理员能看到你生成的作品，可能挑选一些放进“获取灵感”；对话和上传的图片他们看不到。
          </p>
        )}
      </div>
      {error && <Trouble problem={error} />}
      {lapsed && !error && (
        <Notice>
          {outdated ? "表单改过了，这份报价不能再用。" : "这份报价过期了。"}还没有扣点。
        </Notice>
      )}
      {unknown ? (
        <Unknown cause={unknown} onRetry={studio.confirm}>
          还不知道这次生成有没有开始。可以放心重试：同一份报价只会生成一次、扣一次点。
        </Unknown>
      ) : (
        <div className="flex gap-2">
          <Button disabled={phase === "confirming"} onClick={studio.dismissQuote}>
            先不生成
          </Button>
          <Button
            variant="primary"
            className="flex-1"
            loading={phase === "confirming"}
            // It appears under the pointer, where the rest of a double click must not spend points.
            onClick={({ detail }) => detail < 2 && (lapsed ? studio.quote() : studio.confirm())}
          >
            {lapsed ? "重新报价" : "确认生成"}
          </Button>
        </div>
      )}
    </section>
  );
}

/** The foot of the form: asks for a quote, shows it, and confirms it. */
export function OrderPanel({
  workspace,
  form,
}: {
  workspace: Workspace;
  form: DesignForm;
}): ReactNode {
  const studio = useStudio();
  const order = useView((view) => view.order);
  const remaining = useRemaining(workspace, "quote" in order ? order.quote.id : undefined);
  const medium = mediumOf(form);
  const error = order.phase === "idle" ? order.error : null;
  const explained = useExplained(medium, error, studio.dismissQuote);
  if ("quote" in order)
    return <QuoteView order={order} remaining={remaining} first={workspace.tasks.length === 0} />;

  const amount = medium === "video" ? "duration" : "count";
  return (
    <>
      <MissingAbility ability={medium} />
      {error && !explained && <Trouble problem={error} />}
      <div className="flex items-center gap-3 pl-1">
        <div className="min-w-0 flex-1">
          <p className="font-medium text-sm">
            {inWords(amount, stateOf(form, amount).value)}
            {mediumNames[medium]} · {stateOf(form, "aspect").value}
          </p>
          <p className="text-ink-muted text-xs">
            先看报价，确认后才生成{remaining !== null && ` · 剩余 ${formatPoints(remaining)} 点`}
          </p>
        </div>
        <Button variant="primary" loading={order.phase === "quoting"} onClick={studio.quote}>
          获取报价
        </Button>
      </div>
    </>
  );
}
