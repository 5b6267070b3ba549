import type { Work } from "../../../../host";

type Standing = { label: string; tone: "plain" | "success" | "warning" };

/** Whether the link answers, in a word. */
export function standingOf({ liveVersion, takenDown, versions }: Work): Standing {
  if (liveVersion !== null) return { label: "已发布", tone: "success" };
  if (takenDown !== null) return { label: "已被下架", tone: "warning" };
  const wasLive = versions.some(({ status }) => status === "approved");
  return { label: wasLive ? "已撤回" : "还没有发布", tone: "plain" };
}
