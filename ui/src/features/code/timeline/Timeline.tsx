import { useMutation } from "@tanstack/react-query";
import { ArrowDown } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { Button, IconButton, toast } from "../../../design";
import { useConversation, useView } from "../conversation/context";
import { SendingTurn, TurnView } from "./TurnView";
import { useFollow } from "./useFollow";

function LoadEarlier(): ReactNode {
  const load = useMutation({ mutationFn: useConversation().loadEarlier, onError: toast.error });
  return (
    <Button
      variant="ghost"
      size="sm"
      className="self-center"
      loading={load.isPending}
      onClick={() => load.mutate()}
    >
      加载更早的内容
    </Button>
  );
}

export function Timeline(): ReactNode {
  const turns = useView((view) => view.transcript?.turns);
  const earlier = useView((view) => view.transcript?.earlier ?? null);
  const run = useView((view) => view.transcript?.state.run ?? "idle");
  const sending = useView((view) => view.outgoing.find(({ queued }) => !queued));
  const { viewport, content, following, toEnd } = useFollow(earlier);
  // A message that is starting has no turn yet: the last turn is still the one before it.
  const latest = sending || run === "starting" ? undefined : turns?.at(-1);

  useEffect(() => {
    if (sending) toEnd();
  }, [sending, toEnd]);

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
          {earlier !== null && <LoadEarlier />}
          {turns?.map((turn) => (
            <TurnView
              key={turn.id}
              turn={turn}
              live={turn === latest && run !== "idle"}
              latest={turn === latest}
            />
          ))}
          {sending && <SendingTurn text={sending.text} />}
        </div>
      </div>
      <div className="pointer-events-none absolute inset-x-4 top-0 h-2 bg-linear-to-b from-canvas" />
      <div className="pointer-events-none absolute inset-x-4 bottom-0 h-3 bg-linear-to-t from-canvas" />
      {!following && (
        <div className="absolute bottom-3 left-1/2 -translate-x-1/2 animate-appear">
          <IconButton icon={ArrowDown} label="回到最新" variant="secondary" onClick={toEnd} />
        </div>
      )}
    </div>
  );
}
