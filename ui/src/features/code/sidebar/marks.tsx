import type { ReactNode } from "react";
import { Spinner } from "../../../design";
import type { Activity } from "../../../host";

export function ActivityMark({ activity }: { activity: Activity }): ReactNode {
  switch (activity) {
    case "idle":
      return null;
    case "running":
      return <Spinner label="正在运行" className="text-brand" />;
    case "asking":
      return <span className="shrink-0 font-normal text-spark-ink text-xs">待确认</span>;
  }
}

export function UnreadMark(): ReactNode {
  return (
    <span role="img" aria-label="未读" className="mx-1 size-1.75 shrink-0 rounded-full bg-spark" />
  );
}
