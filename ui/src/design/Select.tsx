import { Select as Base } from "@base-ui/react/select";
import { clsx } from "clsx";
import { Check, ChevronDown } from "lucide-react";
import type { ReactNode } from "react";
import { controlStyle, optionStyle, popupStyle } from "./styles";

export type SelectOption<Value extends string> = {
  value: Value;
  label: string;
  description?: string;
  disabled?: boolean;
};

type SelectProps<Value extends string> = {
  options: readonly SelectOption<Value>[];
  value: Value | null;
  onValueChange: (value: Value) => void;
  placeholder?: string;
  disabled?: boolean;
  /** Needed only outside a `Field`. */
  "aria-label"?: string;
  className?: string;
};

export function Select<Value extends string>({
  options,
  value,
  onValueChange,
  placeholder = "请选择",
  disabled,
  className,
  ...aria
}: SelectProps<Value>): ReactNode {
  return (
    <Base.Root
      items={options}
      value={value}
      onValueChange={(next) => next !== null && onValueChange(next)}
      disabled={disabled}
    >
      <Base.Trigger
        {...aria}
        className={clsx(controlStyle, "flex h-9 min-w-0 items-center gap-2 px-3", className)}
      >
        <Base.Value
          placeholder={placeholder}
          className="flex-1 truncate text-left data-placeholder:text-ink-muted"
        />
        <ChevronDown className="text-ink-muted" />
      </Base.Trigger>
      <Base.Portal>
        <Base.Positioner alignItemWithTrigger={false} align="start" sideOffset={4}>
          <Base.Popup className={clsx(popupStyle, "min-w-(--anchor-width)")}>
            {options.map((option) => (
              <Base.Item
                key={option.value}
                value={option.value}
                disabled={option.disabled}
                className={optionStyle}
              >
                <div className="min-w-0 flex-1">
                  <Base.ItemText className="truncate">{option.label}</Base.ItemText>
                  {option.description && (
                    <div className="text-ink-muted text-xs">{option.description}</div>
                  )}
                </div>
                <Base.ItemIndicator className="text-brand">
                  <Check />
                </Base.ItemIndicator>
              </Base.Item>
            ))}
          </Base.Popup>
        </Base.Positioner>
      </Base.Portal>
    </Base.Root>
  );
}
