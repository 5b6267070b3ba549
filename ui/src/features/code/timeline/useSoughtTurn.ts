import { useEffect, useEffectEvent } from "react";
import { useSearch } from "wouter";
import { toast } from "../../../design";
import { useConversation, useView } from "../conversation/context";

/** Left in the address, it would follow the user into the next conversation. */
function forgetSought(): void {
  const url = new URL(location.href);
  url.searchParams.delete("turn");
  history.replaceState(history.state, "", url);
}

/** Loads history until the turn that the address names is there, as after a search. */
export function useSoughtTurn(onFound: (id: string) => void): void {
  const { loadEarlier } = useConversation();
  const id = new URLSearchParams(useSearch()).get("turn");
  const there = useView((view) => id !== null && view.transcript?.nodes.has(id));
  const earlier = useView((view) => view.transcript?.earlier);
  const found = useEffectEvent(onFound);

  useEffect(() => {
    if (id === null || earlier === undefined) return;
    if (!there && earlier !== null) {
      loadEarlier().catch((error: unknown) => {
        forgetSought();
        toast.error(error);
      });
      return;
    }
    forgetSought();
    if (there) found(id);
    else toast.info("这条消息已经不在对话里了。");
  }, [id, there, earlier, loadEarlier]);
}
