import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Button, Notice, toast } from "../../../design";
import { call } from "../../../host";
import { useMemory } from "./context";

export function LoreOffer({ className }: { className: string }): ReactNode {
  const { projectId, state } = useMemory();
  const bring = useMutation({
    async mutationFn() {
      if (!state.enabled) await call("memory.setEnabled", { projectId, enabled: true });
      return call("memory.importLore", { projectId });
    },
    onSuccess({ nodes, edges, notes }) {
      toast.success(`已导入 ${nodes} 张卡片、${edges} 条关联`);
      if (notes.length > 0) toast.info(notes.join(" "));
    },
    onError: toast.error,
  });
  return (
    <Notice
      className={className}
      action={
        <Button size="sm" loading={bring.isPending} onClick={() => bring.mutate()}>
          {state.enabled ? "导入" : "开启并导入"}
        </Button>
      }
    >
      这个项目里有 Lore 记下的内容，可以导入成卡片。原来的数据不会改动。
    </Notice>
  );
}
