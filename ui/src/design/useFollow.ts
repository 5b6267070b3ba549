import { type RefObject, useCallback, useLayoutEffect, useRef, useState } from "react";

/** How near the end still counts as being there. */
const SLACK_PX = 24;

type Follow = {
  viewport: RefObject<HTMLDivElement | null>;
  content: RefObject<HTMLDivElement | null>;
  following: boolean;
  /** Goes to the end and stays there, or stops staying there. */
  setFollowing: (follow: boolean) => void;
};

/**
 * Keeps a scrolling area at its end as it grows, unless the user has scrolled up. When `start`
 * changes, content was added above, and what is on screen stays put: WebKit does not do that itself.
 */
export function useFollow(start: unknown): Follow {
  const viewport = useRef<HTMLDivElement>(null);
  const content = useRef<HTMLDivElement>(null);
  const place = useRef({ following: true, top: 0, height: 0 });
  const [following, setFollowing] = useState(true);

  const settle = useCallback((follow: boolean) => {
    const area = viewport.current;
    if (!area) return;
    if (follow) area.scrollTop = area.scrollHeight;
    place.current = { following: follow, top: area.scrollTop, height: area.scrollHeight };
    setFollowing(follow);
  }, []);

  useLayoutEffect(() => {
    const area = viewport.current;
    if (!area || !content.current) return undefined;
    const gap = () => area.scrollHeight - area.scrollTop - area.clientHeight;

    const onScroll = () => {
      const { following, top } = place.current;
      // Shrinking content also lowers `scrollTop`, but leaves no gap.
      if (area.scrollTop < top) settle(gap() < 1);
      // The browser moves down by itself when a request takes back the room that the last one left.
      else if (area.scrollTop > top) settle(following || gap() < SLACK_PX);
    };
    // Someone who unfolds a step wants to read it from its top, unless it is still being written.
    const onClick = ({ target }: Event) => {
      if (target instanceof Element && target.closest("[aria-expanded=false]:not([data-live])")) {
        place.current.following = false;
      }
    };
    const observer = new ResizeObserver(() => {
      // The user may have scrolled in this same frame, before the event says so.
      onScroll();
      settle(place.current.following || gap() < 1);
    });

    observer.observe(area);
    observer.observe(content.current);
    area.addEventListener("scroll", onScroll, { passive: true });
    area.addEventListener("click", onClick);
    return () => {
      observer.disconnect();
      area.removeEventListener("scroll", onScroll);
      area.removeEventListener("click", onClick);
    };
  }, [settle]);

  // biome-ignore lint/correctness/useExhaustiveDependencies: a new `start` is the signal to measure.
  useLayoutEffect(() => {
    const area = viewport.current;
    const { following, top, height } = place.current;
    if (area) area.scrollTop = top + area.scrollHeight - height;
    settle(following);
  }, [start, settle]);

  return { viewport, content, following, setFollowing: settle };
}
