import { useMutation } from "@tanstack/react-query";
import { CloudOff } from "lucide-react";
import type { ReactNode } from "react";
import { Button, Tooltip, toast } from "../../design";
import { call, type HostError } from "../../host";

/** Says that the server is out of reach. It is quiet, because work goes on regardless. */
export function Offline({ cause, canCode }: { cause: HostError; canCode: boolean }): ReactNode {
  const check = useMutation({
    mutationFn: () => call("account.check", null),
    onSuccess: () => toast.success("已重新连上服务器"),
    onError: toast.error,
  });
  return (
    <div
      role="status"
      aria-label="离线"
      className="order-last my-1 flex select-none items-center gap-2.5 rounded-lg bg-warning-soft py-1 pr-1.5 pl-3"
    >
      <CloudOff className="size-4 text-warning" />
      <Tooltip content={cause.message}>
        <div className="min-w-0 flex-1 text-xs">
          <p className="font-medium">连不上服务器</p>
          {canCode && <p className="text-ink-muted">Code 仍可用自己的模型</p>}
        </div>
      </Tooltip>
      <Button size="sm" loading={check.isPending} onClick={() => check.mutate()}>
        重试
      </Button>
    </div>
  );
}
