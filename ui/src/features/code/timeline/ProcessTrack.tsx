import { clsx } from "clsx";
import { ChevronRight } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { Button, formatDuration, Spinner } from "../../../design";
import { useView } from "../conversation/context";
import type { Turn } from "../conversation/turns";
import { effort } from "./format";
import { Step } from "./Step";
import { PAGE_NODES, WINDOW_NODES } from "./window";

const headStyle = "flex h-6 w-fit select-none items-center gap-1.5 text-ink-muted text-sm";
const headings = { done: "已处理", aborted: "已中止", failed: "未完成" };

function Working(): ReactNode {
  const stopping = useView((view) => view.transcript?.state.run === "stopping");
  return (
    <>
      <Spinner />
      <span className="shimmer">{stopping ? "正在中止" : "处理中"}</span>
    </>
  );
}

function Elapsed({ since }: { since: number }): ReactNode {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  return now - since >= 1000 && `· ${formatDuration(now - since)}`;
}

/** The track of a turn that has not begun. */
export function Starting(): ReactNode {
  return (
    <div className={headStyle}>
      <Working />
    </div>
  );
}

/** One turn can outgrow the whole timeline's window, so it has a window of its own. */
function Steps({ ids }: { ids: string[] }): ReactNode {
  const [limit, setLimit] = useState(WINDOW_NODES);
  const hidden = ids.length - limit;
  return (
    <ol className="mt-1 ml-1.75 border-l pl-2">
      {hidden > 0 && (
        <li>
          <Button variant="ghost" size="sm" onClick={() => setLimit(limit + PAGE_NODES)}>
            显示更早的 {Math.min(hidden, PAGE_NODES)} 个步骤
          </Button>
        </li>
      )}
      {ids.slice(-limit).map((id) => (
        <Step key={id} id={id} />
      ))}
    </ol>
  );
}

/** Everything between a message and its conclusion: open while it happens, then folded. */
export function ProcessTrack({ turn, live }: { turn: Turn; live: boolean }): ReactNode {
  // A choice made during the run does not outlast it.
  const [choice, setChoice] = useState<{ live: boolean; open: boolean }>();
  // An extension's command has no answer but its notices.
  const isAllThereIs = !turn.produced && turn.outcome === "done";
  const open = choice?.live === live ? choice.open : live || isAllThereIs;
  const hasSteps = turn.process.length > 0;
  if (!live && !hasSteps && !turn.produced && turn.outcome !== "aborted") return null;

  const took = effort(turn);
  const head = (
    <>
      <span aria-live="polite" className="flex items-center gap-1.5">
        {live ? <Working /> : headings[turn.outcome]}
      </span>{" "}
      <span className="tabular-nums">
        {live ? <Elapsed since={turn.startedAt} /> : took && `· ${took}`}
      </span>
    </>
  );
  if (!hasSteps) return <div className={headStyle}>{head}</div>;

  return (
    <div>
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setChoice({ live, open: !open })}
        className={clsx(headStyle, "rounded-sm transition-colors hover:text-ink")}
      >
        {head}
        <ChevronRight className={clsx("transition-transform", open && "rotate-90")} />
      </button>
      {open && <Steps ids={turn.process} />}
    </div>
  );
}
