import { useMutation } from "@tanstack/react-query";
import { CircleStop, RotateCw } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { Button, toast } from "../../../design";
import type { ModelChoice } from "../../../host";
import { focusComposer } from "../composer/focus";
import { findOffer } from "../models/choice";
import { useOffers } from "../models/offers";
import { useConversation, useView } from "./context";
import { isBusy } from "./store";

/** Props for a button that stops the run. */
export function useAbort(): { disabled: boolean; onClick: () => void } {
  const { abort } = useConversation();
  const stopping = useView((view) => view.transcript?.state.run === "stopping");
  return {
    disabled: stopping,
    onClick() {
      abort().catch(toast.error);
      focusComposer();
    },
  };
}

/** Makes the runtime ready, and gives the title bar a way to stop or recover it. */
export function RunControls({ model }: { model: ModelChoice | null }): ReactNode {
  const { prepare } = useConversation();
  const busy = useView(isBusy);
  const failed = useView((view) => view.prepareError !== null);
  const abort = useAbort();
  const recover = useMutation({ mutationFn: prepare, onSettled: focusComposer });

  const offerKey = findOffer(useOffers() ?? [], model)?.key;
  // Only reading an old conversation starts nothing.
  const wanted = useView((view) => view.typed || view.transcript?.turns.length === 0);
  useEffect(() => {
    if (wanted && offerKey) void prepare();
  }, [wanted, offerKey, prepare]);

  if (busy) {
    return (
      <Button variant="ghost" size="sm" icon={CircleStop} className="font-normal" {...abort}>
        中止运行
      </Button>
    );
  }
  if (!failed) return null;
  return (
    <Button size="sm" icon={RotateCw} loading={recover.isPending} onClick={() => recover.mutate()}>
      恢复
    </Button>
  );
}
