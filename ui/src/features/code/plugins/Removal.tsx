import { type MouseEvent, type ReactNode, useEffect, useState } from "react";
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
  // Success takes this button away too, so the dialog that it was in gets the focus back.
  const [around, setAround] = useState<HTMLElement | null>(null);
  useEffect(() => {
    if (!around) return undefined;
    return () => {
      requestAnimationFrame(() => around.contains(document.activeElement) || around.focus());
    };
  }, [around]);

  function ask({ currentTarget }: MouseEvent): void {
    setAround(currentTarget.closest<HTMLElement>("[role=dialog]"));
    setOpen(true);
  }

  return (
    <>
      <Button size="sm" variant="ghost" className="font-normal" onClick={ask}>
        {label}
      </Button>
      <ConfirmDialog {...dialog} open={open} onOpenChange={setOpen} confirmLabel={label} danger />
    </>
  );
}
