import { type ReactNode, useEffect, useState } from "react";
import { Loading } from "./Spinner";
import { useInView } from "./useInView";

/** Asks for the next page once it is scrolled to. */
export function LoadMore({
  load,
}: {
  load: (options: { cancelRefetch: false }) => void;
}): ReactNode {
  const [end, setEnd] = useState<Element | null>(null);
  const reached = useInView(end);
  useEffect(() => {
    if (reached) load({ cancelRefetch: false });
  }, [reached, load]);
  return (
    // It reaches up behind the last row, so that the next page is there before it is needed.
    <div ref={setEnd} className="pointer-events-none -mt-72 pt-72">
      <Loading label="正在加载更多" />
    </div>
  );
}
