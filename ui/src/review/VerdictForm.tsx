import { useMutation } from "@tanstack/react-query";
import { Check, Undo2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, toast } from "../design";
import { ReasonDialog } from "./ReasonDialog";

type VerdictFormProps = {
  onVerdict: (verdict: { approve: boolean; reason: string }) => Promise<unknown>;
};

/** Two buttons, for a dialog's footer. */
export function VerdictForm({ onVerdict }: VerdictFormProps): ReactNode {
  const [rejecting, setRejecting] = useState(false);
  const approve = useMutation({
    mutationFn: () => onVerdict({ approve: true, reason: "" }),
    onError: toast.error,
  });
  return (
    <>
      <Button icon={Undo2} disabled={approve.isPending} onClick={() => setRejecting(true)}>
        退回修改
      </Button>
      <Button
        variant="primary"
        icon={Check}
        loading={approve.isPending}
        onClick={() => approve.mutate()}
      >
        通过并发布
      </Button>
      {rejecting && (
        <ReasonDialog
          title="退回修改"
          description="这个版本不会发布。作者会在 Makelore 里看到原因，改好后可以再提交。"
          label="退回的原因"
          submitLabel="退回"
          onSubmit={(reason) => onVerdict({ approve: false, reason })}
          onClose={() => setRejecting(false)}
        />
      )}
    </>
  );
}
