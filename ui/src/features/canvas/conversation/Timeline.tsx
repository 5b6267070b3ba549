import { ArrowDown } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { IconButton, useFollow } from "../../../design";
import type { Workspace } from "../../../host";
import { Ideas } from "../Ideas";
import { useStudio, useView } from "../state/context";
import { interleave } from "./entries";
import { OutgoingView, RunView } from "./RunView";
import { TaskCard } from "./TaskCard";

function Welcome(): ReactNode {
  const { setDraft } = useStudio();
  const draft = useView((view) => view.draft);
  return (
    <div className="absolute inset-0 flex flex-col items-center justify-center overflow-hidden px-8 text-center">
      <h2 className="font-semibold text-xl">说说你想要的画面</h2>
      <p className="mt-1.5 mb-6 text-ink-muted">
        设计师会把你的话整理进右边的表单，你也可以直接填。
      </p>
      <Ideas draft={draft} onPick={setDraft} />
    </div>
  );
}

type TimelineProps = { workspace: Workspace; onOpen: (assetId: string) => void };

export function Timeline({ workspace, onOpen }: TimelineProps): ReactNode {
  const { runs, tasks } = workspace;
  const outgoing = useView((view) => view.outgoing);
  const ordering = useView((view) => view.order.phase === "confirming");
  const { viewport, content, following, setFollowing } = useFollow(null);
  const entries = interleave(runs, tasks);

  // What the user has just asked for appears at the end.
  const asking = outgoing !== null || ordering;
  useEffect(() => {
    if (asking) setFollowing(true);
  }, [asking, setFollowing]);

  return (
    <div className="relative min-h-0 flex-1">
      <div
        ref={viewport}
        role="log"
        aria-label="对话记录"
        // Reading out every token would drown a screen reader; a task announces itself.
        aria-live="off"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: WebKit cannot scroll it by keyboard otherwise.
        tabIndex={0}
        className="relative h-full overflow-y-auto px-4 -outline-offset-2 [scrollbar-gutter:stable_both-edges]"
      >
        <div ref={content} className="mx-auto flex max-w-3xl flex-col gap-5 py-5">
          {entries.map((entry) =>
            "said" in entry ? (
              <RunView key={entry.id} run={entry} latest={entry === runs.at(-1) && !outgoing} />
            ) : (
              <TaskCard key={entry.id} task={entry} workspace={workspace} onOpen={onOpen} />
            ),
          )}
          {outgoing && <OutgoingView outgoing={outgoing} />}
        </div>
      </div>
      {entries.length === 0 && !outgoing && <Welcome />}
      {!following && (
        <div className="absolute bottom-3 left-1/2 -translate-x-1/2 animate-appear">
          <IconButton
            icon={ArrowDown}
            label="回到最新"
            variant="secondary"
            onClick={() => setFollowing(true)}
          />
        </div>
      )}
    </div>
  );
}
