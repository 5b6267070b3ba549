import { clsx } from "clsx";
import type { ReactNode } from "react";
import { download } from "../../../../host";
import { LazyPicture } from "../../../pictures";

export function Cover({ workId, className }: { workId: string; className: string }): ReactNode {
  const source = {
    key: ["publish.cover", workId],
    mime: "image/jpeg",
    read: () => download("publish.cover", { workId }),
    small: true,
  };
  return (
    <div className={clsx("aspect-video shrink-0 overflow-hidden rounded-lg border", className)}>
      <LazyPicture source={source} />
    </div>
  );
}
