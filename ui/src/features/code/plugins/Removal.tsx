import { type ReactNode, useState } from "react";
import { Button, ConfirmDialog } from "../../../design";

type RemovalProps = {
  label: string;
  title: string;
  /** What is lost, and what stays. */
  description: string;
  onConfirm: () => Promise<unknown>;
};

/** A quiet button that asks before it takes something away. */
export function Removal({ label, ...dialog }: RemovalProps): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button size="sm" variant="ghost" className="font-normal" onClick={() => setOpen(true)}>
        {label}
      </Button>
      <ConfirmDialog {...dialog} open={open} onOpenChange={setOpen} confirmLabel={label} danger />
    </>
  );
}
