import { Field as Base } from "@base-ui/react/field";
import { clsx } from "clsx";
import type { ReactNode } from "react";

type FieldProps = {
  label: string;
  hint?: ReactNode;
  /** Replaces the hint and marks the control invalid. */
  error?: string | null;
  /** A link or note at the far end of the label's line. */
  aside?: ReactNode;
  className?: string;
  children: ReactNode;
};

/** Names and describes the one control inside it. */
export function Field({ label, hint, error, aside, className, children }: FieldProps): ReactNode {
  return (
    <Base.Root
      invalid={Boolean(error)}
      className={clsx("flex min-w-0 flex-col gap-1.5", className)}
    >
      <div className="flex items-baseline justify-between gap-3 text-sm">
        <Base.Label className="font-medium">{label}</Base.Label>
        {aside}
      </div>
      {children}
      {error ? (
        <Base.Error match role="alert" className="text-danger text-xs">
          {error}
        </Base.Error>
      ) : (
        hint && <Base.Description className="text-ink-muted text-xs">{hint}</Base.Description>
      )}
    </Base.Root>
  );
}
