import { clsx } from "clsx";
import type { ReactNode } from "react";
import { Badge, Field, TextInput, type TextInputProps } from "../../design";
import { formatPoints } from "../../services";

type AllowanceFieldProps = Pick<TextInputProps, "value" | "onValueChange" | "placeholder"> & {
  label: string;
  hint: string;
  error: string | undefined;
};

export function AllowanceField({ label, hint, error, ...input }: AllowanceFieldProps): ReactNode {
  return (
    <Field label={label} hint={hint} error={error}>
      <TextInput
        {...input}
        inputMode="decimal"
        trailing={<span className="pr-2 text-ink-muted">点</span>}
      />
    </Field>
  );
}

/** Decorative: the numbers stand beside it. With a background it reads as a share of a cap. */
export function Bar({ share, className }: { share: number; className?: string }): ReactNode {
  return (
    <span className={clsx("block h-1.5 overflow-hidden rounded-full", className)}>
      <span
        className="block h-full rounded-full bg-brand-mid"
        style={{ width: `${Math.min(share, 1) * 100}%` }}
      />
    </span>
  );
}

/** Points used, out of a cap if there is one. */
export function Used({ used, cap }: { used: number; cap: number | null }): ReactNode {
  return (
    <span className="flex items-center justify-between gap-3">
      <span className="truncate">
        {formatPoints(used)}
        <span className="text-ink-muted"> / {cap === null ? "不限" : formatPoints(cap)}</span>
      </span>
      {cap !== null &&
        (used >= cap ? (
          <Badge tone="warning">已用完</Badge>
        ) : (
          <Bar share={used / cap} className="w-12 shrink-0 bg-selected" />
        ))}
    </span>
  );
}
