import { Radio } from "@base-ui/react/radio";
import { RadioGroup } from "@base-ui/react/radio-group";
import { clsx } from "clsx";
import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

export type Choice<Value extends string> = {
  value: Value;
  label: string;
  description: string;
  icon: LucideIcon;
};

type ChoiceCardsProps<Value extends string> = {
  /** The accessible name of the group. */
  label: string;
  options: readonly Choice<Value>[];
  value: Value;
  onValueChange: (value: Value) => void;
  /** Sets the grid's columns. */
  className?: string;
};

/** Picks one of a few values that each need a sentence. */
export function ChoiceCards<Value extends string>({
  label,
  options,
  value,
  onValueChange,
  className,
}: ChoiceCardsProps<Value>): ReactNode {
  return (
    <RadioGroup
      aria-label={label}
      value={value}
      onValueChange={(next) => onValueChange(next)}
      className={clsx("grid gap-2", className)}
    >
      {options.map((option) => (
        <Radio.Root
          key={option.value}
          value={option.value}
          className="flex cursor-default select-none gap-2.5 rounded-xl border p-3 transition-colors hover:bg-surface data-checked:border-brand data-checked:bg-brand-soft/60"
        >
          <option.icon className="mt-0.75 text-brand" />
          <span>
            <span className="block font-medium">{option.label}</span>
            <span className="text-ink-muted text-sm">{option.description}</span>
          </span>
        </Radio.Root>
      ))}
    </RadioGroup>
  );
}
