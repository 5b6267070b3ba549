import { Autocomplete as Base } from "@base-ui/react/autocomplete";
import { clsx } from "clsx";
import { ChevronDown } from "lucide-react";
import type { ReactNode } from "react";
import { useCompositionGuard } from "./composition";
import { matchesSearch } from "./search";
import { controlStyle, optionStyle, popupStyle } from "./styles";

type ComboboxProps = {
  /** Suggestions. The value need not be one of them. */
  options: readonly string[];
  value: string;
  onValueChange: (value: string) => void;
  placeholder?: string;
  disabled?: boolean;
  /** Needed only outside a `Field`. */
  "aria-label"?: string;
  className?: string;
};

/** A text field with suggestions: pick one, or type something else. */
export function Combobox({
  options,
  value,
  onValueChange,
  disabled,
  className,
  ...input
}: ComboboxProps): ReactNode {
  const guard = useCompositionGuard();
  return (
    <Base.Root
      items={options}
      value={value}
      onValueChange={(next) => onValueChange(next)}
      // Someone who reopens the list after picking wants to see the other choices.
      filter={(option: string, query) => options.includes(query) || matchesSearch(option, query)}
      openOnInputClick
      disabled={disabled}
    >
      <div className={clsx("relative flex min-w-0 items-center", className)}>
        <Base.Input
          {...input}
          {...guard}
          className={clsx(controlStyle, "h-9 w-full pr-9 pl-3 placeholder:text-ink-faint")}
        />
        <ChevronDown className="pointer-events-none absolute right-3 text-ink-muted" />
      </div>
      <Base.Portal>
        <Base.Positioner align="start" sideOffset={4}>
          <Base.Popup className={clsx(popupStyle, "w-(--anchor-width) data-empty:hidden")}>
            <Base.List>
              {(option: string) => (
                <Base.Item key={option} value={option} className={optionStyle}>
                  <span className="truncate">{option}</span>
                </Base.Item>
              )}
            </Base.List>
          </Base.Popup>
        </Base.Positioner>
      </Base.Portal>
    </Base.Root>
  );
}
