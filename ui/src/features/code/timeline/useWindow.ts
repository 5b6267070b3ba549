import { type RefObject, useEffect, useEffectEvent, useLayoutEffect, useState } from "react";
import { useFollow } from "../../../design";
import { useConversation, useView } from "../conversation/context";
import type { Turn } from "../conversation/turns";
import { useSoughtTurn } from "./useSoughtTurn";
import {
  around,
  countNodes,
  LATEST,
  lastTurns,
  PAGE_NODES,
  pageAfter,
  turnsFrom,
  turnsIn,
} from "./window";

type Window = {
  viewport: RefObject<HTMLDivElement | null>;
  content: RefObject<HTMLDivElement | null>;
  shown: Turn[];
  /** The turn that a search led to. */
  found: string | undefined;
  atLatest: boolean;
  toLatest: () => void;
  /** Null when nothing lies beyond that end. */
  showEarlier: (() => Promise<void>) | null;
  showLater: (() => void) | null;
};

/** Which turns are drawn, and where the timeline is scrolled to. */
export function useWindow(): Window {
  const { store, loadEarlier } = useConversation();
  const turns = useView((view) => view.transcript?.turns) ?? [];
  const onDisk = useView((view) => (view.transcript?.earlier ?? null) !== null);
  const [bounds, setBounds] = useState(LATEST);
  const [found, setFound] = useState<{ id: string }>();
  const shown = turnsIn(turns, bounds);
  const first = shown[0]?.id;
  const cut = shown.at(-1) !== turns.at(-1);
  const { viewport, content, following, setFollowing } = useFollow(first);

  // What someone has scrolled up to read must not be dropped as the conversation grows.
  const onFollowing = useEffectEvent((follows: boolean) => {
    if (!follows) setBounds((old) => ({ ...old, first: old.first ?? first ?? null }));
    else if (!cut) setBounds(LATEST);
  });
  useEffect(() => onFollowing(following), [following]);

  useSoughtTurn((id) => {
    setFollowing(false);
    setBounds(around(turns, id));
    setFound({ id });
  });
  useLayoutEffect(() => {
    if (!found) return;
    content.current?.querySelector("[aria-current]")?.scrollIntoView({ block: "start" });
    setFollowing(false);
  }, [found, content, setFollowing]);

  async function showEarlier(): Promise<void> {
    const wanted = countNodes(turnsFrom(turns, first)) + PAGE_NODES;
    if (countNodes(turns) < wanted) await loadEarlier();
    const [start] = lastTurns(store.getState().transcript?.turns ?? [], wanted);
    setBounds((old) => ({ ...old, first: start?.id ?? null }));
  }

  function showLater(): void {
    setFollowing(false);
    setBounds({ ...bounds, last: pageAfter(turns, shown.at(-1)?.id) });
  }

  return {
    viewport,
    content,
    shown,
    found: found?.id,
    atLatest: following && !cut,
    toLatest() {
      setBounds(LATEST);
      setFound(undefined);
      setFollowing(true);
    },
    showEarlier: onDisk || shown[0] !== turns[0] ? showEarlier : null,
    showLater: cut ? showLater : null,
  };
}
