import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Button, ConfirmDialog, toast } from "../../../../design";
import { call } from "../../../../host";
import { useMemory } from "../context";

/** Settles the proposals that are listed, and no others. */
export function ReviewAll({ ids }: { ids: string[] }): ReactNode {
  const { projectId, go } = useMemory();
  // A running scan may add more while the question is open.
  const [discarding, setDiscarding] = useState<string[]>([]);
  const accept = useMutation({
    mutationFn: (ids: string[]) => call("memory.accept", { projectId, ids }),
    onSuccess(_, accepted) {
      toast.success(`已采纳 ${accepted.length} 条建议`);
      go({ shelf: "all", query: "", kind: "", card: "" });
    },
    onError: toast.error,
  });
  return (
    <div className="flex shrink-0 items-center gap-2 border-t p-3">
      <span className="flex-1 pl-3 text-ink-muted text-sm">以上 {ids.length} 条</span>
      <Button size="sm" variant="ghost" onClick={() => setDiscarding(ids)}>
        全部丢弃
      </Button>
      <Button size="sm" loading={accept.isPending} onClick={() => accept.mutate(ids)}>
        全部采纳
      </Button>
      {discarding.length > 0 && (
        <ConfirmDialog
          open
          onOpenChange={() => setDiscarding([])}
          title={`丢弃 ${discarding.length} 条建议？`}
          description="这些建议会被删除，不能撤销。已经采纳的卡片不受影响。"
          confirmLabel="全部丢弃"
          danger
          onConfirm={() =>
            call("memory.delete", { projectId, ids: discarding }).then(() => go({ card: "" }))
          }
        />
      )}
    </div>
  );
}
