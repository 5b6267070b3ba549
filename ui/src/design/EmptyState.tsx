import { clsx } from "clsx";
import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

type EmptyStateProps = {
  icon: LucideIcon;
  title: string;
  description?: ReactNode;
  /** The next step: one or two buttons. */
  action?: ReactNode;
  className?: string;
};

export function EmptyState({
  icon: Icon,
  title,
  description,
  action,
  className,
}: EmptyStateProps): ReactNode {
  return (
    <div className={clsx("flex flex-col items-center justify-center p-8 text-center", className)}>
      <div className="grid size-12 place-items-center rounded-xl bg-brand-soft text-brand">
        <Icon className="size-5.5" />
      </div>
      <h2 className="mt-4 font-semibold text-lg">{title}</h2>
      {description && (
        <div className="mt-1.5 max-w-sm text-balance text-ink-muted">{description}</div>
      )}
      {action && <div className="mt-5 flex items-center gap-2 empty:hidden">{action}</div>}
    </div>
  );
}
