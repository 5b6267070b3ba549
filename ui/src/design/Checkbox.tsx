import { Checkbox as BaseCheckbox } from "@base-ui/react/checkbox";
import { Field } from "@base-ui/react/field";
import { Switch as BaseSwitch } from "@base-ui/react/switch";
import { clsx } from "clsx";
import { Check } from "lucide-react";
import type { ReactNode } from "react";

type ToggleProps = {
  checked: boolean;
  onCheckedChange: (checked: boolean) => void;
  disabled?: boolean;
  /** Styles the whole clickable row. */
  className?: string;
  /** The label. */
  children: ReactNode;
};

const rowStyle = "flex min-w-0 select-none items-center gap-2.5 data-disabled:opacity-50";

export function Checkbox({
  checked,
  onCheckedChange,
  disabled,
  className,
  children,
}: ToggleProps): ReactNode {
  return (
    <Field.Root disabled={disabled} className="contents">
      <Field.Label className={clsx(rowStyle, "relative", className)}>
        <BaseCheckbox.Root
          checked={checked}
          onCheckedChange={(next) => onCheckedChange(next)}
          className="grid size-4 shrink-0 place-items-center rounded-sm border border-ink-faint bg-canvas text-canvas data-checked:border-brand data-checked:bg-brand"
        >
          {checked && <Check className="size-3 stroke-3" />}
        </BaseCheckbox.Root>
        {children}
      </Field.Label>
    </Field.Root>
  );
}

/** For a setting that takes effect at once. */
export function Switch({
  checked,
  onCheckedChange,
  disabled,
  className,
  children,
}: ToggleProps): ReactNode {
  return (
    <Field.Root disabled={disabled} className="contents">
      <Field.Label className={clsx(rowStyle, "justify-between", className)}>
        {children}
        <BaseSwitch.Root
          checked={checked}
          onCheckedChange={(next) => onCheckedChange(next)}
          className="flex h-5 w-8.5 shrink-0 rounded-full bg-ink-faint p-0.5 transition-colors data-checked:bg-brand"
        >
          <BaseSwitch.Thumb className="size-4 rounded-full bg-canvas shadow-control transition-transform data-checked:translate-x-3.5" />
        </BaseSwitch.Root>
      </Field.Label>
    </Field.Root>
  );
}
