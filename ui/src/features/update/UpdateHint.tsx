import { CircleArrowUp } from "lucide-react";
import type { ReactNode } from "react";
import { useLocation } from "wouter";
import { Button } from "../../design";
import { type UpdatePhase, useStream } from "../../host";

const HINTS: Partial<Record<UpdatePhase["type"], string>> = {
  available: "有新版本",
  downloading: "正在下载新版本",
  ready: "新版本可以安装了",
  waiting: "任务结束后更新",
};

/** A quiet way to the update, for the launcher: it never interrupts work in a module. */
export function UpdateHint(): ReactNode {
  const [, navigate] = useLocation();
  const view = useStream("updates.watch", null).data;
  const hint = view && HINTS[view.phase.type];
  if (!hint) return null;
  return (
    <Button size="sm" icon={CircleArrowUp} onClick={() => navigate("~/settings/about")}>
      {hint}
    </Button>
  );
}
