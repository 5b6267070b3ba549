import type { ReactNode } from "react";

/** A box of `Row`s. */
export function Rows({ children }: { children: ReactNode }): ReactNode {
  return <ul className="divide-y overflow-hidden rounded-xl border">{children}</ul>;
}

type RowProps = {
  label: ReactNode;
  description?: ReactNode;
  /** A value or a control, at the far end. */
  children?: ReactNode;
};

/** For a row that is one control, such as a `Switch`. */
export function RowText({ label, description }: RowProps): ReactNode {
  return (
    <span className="wrap-anywhere min-w-0 flex-1">
      <span className="block">{label}</span>
      {description && <span className="block text-ink-muted text-sm">{description}</span>}
    </span>
  );
}

/** One setting or fact. */
export function Row({ children, ...text }: RowProps): ReactNode {
  return (
    <li className="flex min-h-11 items-center gap-6 px-4 py-2.5">
      <RowText {...text} />
      <div className="wrap-anywhere flex max-w-2/3 shrink-0 items-center gap-3 text-ink-soft tabular-nums">
        {children}
      </div>
    </li>
  );
}
