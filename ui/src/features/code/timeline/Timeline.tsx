import { useMutation } from "@tanstack/react-query";
import { clsx } from "clsx";
import { ArrowDown } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent } from "react";
import { Button, IconButton, toast } from "../../../design";
import { useView } from "../conversation/context";
import { SendingTurn, TurnView } from "./TurnView";
import { useWindow } from "./useWindow";

type MoreProps = { show: () => unknown; label: string; className?: string };

function More({ show, label, className }: MoreProps): ReactNode {
  const load = useMutation({ mutationFn: async () => show(), onError: toast.error });
  return (
    <Button
      variant="ghost"
      size="sm"
      className={clsx("self-center", className)}
      loading={load.isPending}
      onClick={() => load.mutate()}
    >
      {label}
    </Button>
  );
}

export function Timeline(): ReactNode {
  const last = useView((view) => view.transcript?.turns.at(-1));
  const run = useView((view) => view.transcript?.state.run ?? "idle");
  const sending = useView((view) => view.outgoing.find(({ queued }) => !queued));
  const { viewport, content, shown, found, atLatest, toLatest, showEarlier, showLater } =
    useWindow();
  // A message that is starting has no turn yet: the last turn is still the one before it.
  const latest = sending || run === "starting" ? undefined : last;

  const onSending = useEffectEvent(toLatest);
  useEffect(() => {
    if (sending) onSending();
  }, [sending]);

  return (
    <div className="relative min-h-0 flex-1">
      <div
        ref={viewport}
        role="log"
        aria-label="对话记录"
        // Reading out every token would drown a screen reader; the process track announces itself.
        aria-live="off"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: WebKit cannot scroll it by keyboard otherwise.
        tabIndex={0}
        className="h-full overflow-y-auto px-6 -outline-offset-2 [scrollbar-gutter:stable_both-edges]"
      >
        <div ref={content} className="mx-auto flex max-w-3xl flex-col gap-6 px-3 pt-2 pb-6">
          {showEarlier && <More show={showEarlier} label="加载更早的内容" />}
          {shown.map((turn) => (
            <TurnView
              key={turn.id}
              turn={turn}
              live={turn === latest && run !== "idle"}
              latest={turn === latest}
              found={turn.id === found}
            />
          ))}
          {showLater && <More show={showLater} label="加载之后的内容" className="mb-8" />}
          {sending && <SendingTurn content={sending} />}
        </div>
      </div>
      <div className="pointer-events-none absolute inset-x-4 top-0 h-2 bg-linear-to-b from-canvas" />
      <div className="pointer-events-none absolute inset-x-4 bottom-0 h-3 bg-linear-to-t from-canvas" />
      {!atLatest && (
        <div className="absolute bottom-3 left-1/2 -translate-x-1/2 animate-appear">
          <IconButton icon={ArrowDown} label="回到最新" variant="secondary" onClick={toLatest} />
        </div>
      )}
    </div>
  );
}
