import { useMutation } from "@tanstack/react-query";
import { clsx } from "clsx";
import { Film, Image } from "lucide-react";
import type { ReactNode } from "react";
import { Button, formatWhen, Spinner, toast } from "../../../design";
import { call, type GenerationTask, type Workspace } from "../../../host";
import { Trouble } from "../../services";
import { ratioOf } from "../fields";
import { useStudio } from "../state/context";
import { isOpen } from "../state/shown";
import { WorkTile } from "../works";
import { describeCharge, describeQuote, describeStatus } from "./progress";

/** No row of works is taller than this, so that a card fits a small window. */
const TALLEST_REM = 15;

type TaskCardProps = {
  task: GenerationTask;
  workspace: Workspace;
  onOpen: (assetId: string) => void;
};

/** The works that have arrived, and a place in the same shape for each that is still to come. */
function Works({ task, workspace, onOpen }: TaskCardProps): ReactNode {
  const { quote, assetIds, status } = task;
  const coming = status === "cancelling" ? Math.min(assetIds.length + 1, quote.count) : quote.count;
  const places = Array.from(
    { length: isOpen(task) ? coming : assetIds.length },
    (_, place) => place,
  );
  if (places.length === 0) return null;
  const ratio = ratioOf(quote.aspect);
  const columns = quote.count === 4 && ratio > 1.5 ? 2 : quote.count;
  return (
    <ul
      className="grid gap-2"
      style={{ gridTemplateColumns: `repeat(${columns}, minmax(0, ${TALLEST_REM * ratio}rem))` }}
    >
      {places.map((place) => {
        const asset = workspace.assets.find(({ id }) => id === assetIds[place]);
        const underWay = place === assetIds.length && status !== "queued";
        return (
          <li key={place} aria-hidden={!asset} className="relative" style={{ aspectRatio: ratio }}>
            <div className="absolute inset-0">
              {asset ? (
                <WorkTile workspace={workspace} asset={asset} onOpen={() => onOpen(asset.id)} />
              ) : (
                <div
                  className={clsx(
                    "grid size-full place-items-center rounded-xl text-ink-muted text-xs",
                    underWay
                      ? "bg-selected motion-safe:animate-pulse"
                      : "border border-line-strong border-dashed",
                  )}
                >
                  {underWay ? <Spinner className="size-5 text-brand" /> : "等待中"}
                </div>
              )}
            </div>
          </li>
        );
      })}
    </ul>
  );
}

export function TaskCard(props: TaskCardProps): ReactNode {
  const { task, workspace } = props;
  const { quote, status, problem } = task;
  const studio = useStudio();
  const cancel = useMutation({
    mutationFn: () => call("canvas.cancelTask", { workspaceId: workspace.id, taskId: task.id }),
    onError: toast.error,
  });
  const Icon = quote.medium === "video" ? Film : Image;
  const open = isOpen(task);
  return (
    <section
      aria-label={`生成 ${describeQuote(quote)}`}
      className="flex flex-col gap-2.5 rounded-xl border p-3"
    >
      <header className="flex min-h-7 items-center gap-2 text-sm">
        <Icon className="text-ink-muted" />
        <h2 className="shrink-0 font-medium">
          {describeQuote(quote)} · {quote.aspect}
        </h2>
        <span role="status" className={clsx("mr-auto", open ? "shimmer" : "text-ink-muted")}>
          {describeStatus(task)}
        </span>
        {!open && (
          <span className="shrink-0 text-ink-muted text-xs">{formatWhen(task.at * 1000)}</span>
        )}
        {open && status !== "cancelling" && (
          <Button size="sm" loading={cancel.isPending} onClick={() => cancel.mutate()}>
            取消生成
          </Button>
        )}
      </header>
      <Works {...props} />
      {problem && (
        <Trouble problem={problem} tone={status === "failed" ? "danger" : "warning"}>
          {!open && task === workspace.tasks.at(-1) && (
            <Button size="sm" onClick={studio.quote}>
              按现在的表单重新报价
            </Button>
          )}
        </Trouble>
      )}
      <p className="text-ink-muted text-xs">{describeCharge(task)}</p>
    </section>
  );
}
