import { type ReactNode, useState } from "react";

const FIRST = 8;
const MORE = 100;

/** The first items of a list that may have thousands. */
export function Few({ children }: { children: ReactNode[] }): ReactNode {
  const [limit, setLimit] = useState(FIRST);
  return (
    <>
      <ul className="flex flex-col gap-1.5">{children.slice(0, limit)}</ul>
      {children.length > limit && (
        <button type="button" className="link" onClick={() => setLimit(limit + MORE)}>
          显示更多（还有 {children.length - limit} 个）
        </button>
      )}
    </>
  );
}
