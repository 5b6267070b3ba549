import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { MenuItem, toast } from "../../design";

/** Something to do at one press, wherever it is offered: a menu, a button or the palette. */
export type Action = { label: string; icon: LucideIcon; run: () => void };

/** An action whose failure is shown in a toast. */
export function action(label: string, icon: LucideIcon, work: () => Promise<unknown>): Action {
  return { label, icon, run: () => void work().catch(toast.error) };
}

export function ActionItems({ actions }: { actions: Action[] }): ReactNode {
  return actions.map(({ label, icon, run }) => (
    <MenuItem key={label} icon={icon} onClick={run}>
      {label}
    </MenuItem>
  ));
}
