import type { ReactNode } from "react";

export type SectionProps = {
  title: string;
  description?: ReactNode;
  action?: ReactNode;
  children?: ReactNode;
};

/** A titled part of a page. */
export function Section({ title, description, action, children }: SectionProps): ReactNode {
  return (
    <section aria-label={title} className="flex flex-col gap-3">
      <div className="flex items-center justify-between gap-4">
        <div className="min-w-0">
          <h2 className="font-semibold">{title}</h2>
          {description && <p className="wrap-anywhere text-ink-muted text-sm">{description}</p>}
        </div>
        {action}
      </div>
      {children}
    </section>
  );
}
