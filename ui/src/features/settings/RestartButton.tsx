import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Button, type ButtonProps, ConfirmDialog, toast } from "../../design";
import { call } from "../../host";
import { useAppInfo } from "../shell";

/** Asks first if work is under way. A browser cannot restart the host, so there it is absent. */
export function RestartButton(look: Pick<ButtonProps, "variant" | "size">): ReactNode {
  const inWindow = useAppInfo().data?.dialogs;
  const [asking, setAsking] = useState(false);
  const attempt = useMutation({
    async mutationFn() {
      const work = await call("app.work", null);
      if (work.length === 0) await call("app.restart", null);
      return work;
    },
    onSuccess: (work) => setAsking(work.length > 0),
    onError: toast.error,
  });

  if (!inWindow) return null;
  return (
    <>
      <Button {...look} loading={attempt.isPending} onClick={() => attempt.mutate()}>
        立即重启
      </Button>
      <ConfirmDialog
        open={asking}
        onOpenChange={setAsking}
        danger
        title="还有任务没做完"
        description={`重启会中止：${attempt.data?.join("、")}。`}
        confirmLabel="仍然重启"
        onConfirm={() => call("app.restart", null)}
      />
    </>
  );
}
