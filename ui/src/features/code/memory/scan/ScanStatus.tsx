import { X } from "lucide-react";
import type { ReactNode } from "react";
import {
  Button,
  ErrorNotice,
  Fold,
  IconButton,
  keyboardScroll,
  Notice,
  Spinner,
  toast,
} from "../../../../design";
import { call, type MemoryScan } from "../../../../host";
import { Markdown } from "../../markdown/Markdown";
import { useMemory } from "../context";

const placeStyle = "mx-6 mb-3 shrink-0";

/** A scan under way, or how the last one ended. */
export function ScanStatus({ scan }: { scan: MemoryScan }): ReactNode {
  const { projectId, state, go, chooseScan } = useMemory();
  const { phase, model, step, steps, proposed, tokens, conclusion, error } = scan;
  const end = () => void call("memory.cancelScan", { projectId }).catch(toast.error);
  const cost = tokens > 0 ? `${model} · 用了 ${tokens.toLocaleString("zh-CN")} 个 token` : model;

  if (phase === "running") {
    return (
      <section
        aria-label="扫描进度"
        className={`${placeStyle} flex items-center gap-2.5 rounded-lg bg-brand-soft p-3 text-sm`}
      >
        <Spinner className="size-4 text-brand" />
        <div className="min-w-0 flex-1">
          <p role="status" className="font-medium">
            正在扫描项目，已提出 {proposed} 条建议
          </p>
          <p className="truncate text-ink-soft">
            {[cost, steps > 0 && `第 ${steps} 步`, step].filter(Boolean).join(" · ")}
          </p>
        </div>
        <Button size="sm" onClick={end}>
          停止扫描
        </Button>
      </section>
    );
  }

  function review(): void {
    end();
    go({ view: "cards", shelf: "candidates", query: "", kind: "", card: "" });
  }

  const actions = (
    <>
      {phase === "failed" && (
        <Button size="sm" onClick={chooseScan}>
          重新扫描
        </Button>
      )}
      {proposed > 0 && state.candidates > 0 && (
        <Button size="sm" onClick={review}>
          查看建议
        </Button>
      )}
      <IconButton icon={X} label="收起扫描结果" size="sm" onClick={end} />
    </>
  );
  if (error) return <ErrorNotice error={error} action={actions} className={placeStyle} />;
  return (
    <Notice tone={phase === "done" ? "success" : "info"} action={actions} className={placeStyle}>
      <p>
        <span className="font-medium">
          {phase === "done" ? "扫描完成" : "扫描已停止"}，
          {proposed > 0 ? `提出了 ${proposed} 条建议` : "没有新的建议"}
        </span>
        <span className="ml-2 text-ink-soft">{cost}</span>
      </p>
      {conclusion && (
        <Fold label="模型的说明">
          <div ref={keyboardScroll} className="mt-1 max-h-32 overflow-y-auto -outline-offset-2">
            <Markdown projectId={projectId} text={conclusion} streaming={false} />
          </div>
        </Fold>
      )}
    </Notice>
  );
}
