import { Radio } from "@base-ui/react/radio";
import { RadioGroup } from "@base-ui/react/radio-group";
import { Tabs as Base } from "@base-ui/react/tabs";
import { clsx } from "clsx";
import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

export type Segment<Value extends string> = { value: Value; label: string; icon?: LucideIcon };

type SegmentedProps<Value extends string> = {
  /** The accessible name of the group. */
  label: string;
  options: readonly Segment<Value>[];
  value: Value;
  onValueChange: (value: Value) => void;
  className?: string;
};

const trackStyle = "flex rounded-lg bg-hover p-0.5";
const segmentStyle =
  "flex h-7 flex-1 cursor-default select-none items-center justify-center gap-1.5 whitespace-nowrap rounded-md px-3 font-medium text-sm outline-offset-0 transition-colors";

function stateStyle(selected: boolean): string {
  return selected ? "bg-canvas text-ink shadow-control" : "text-ink-soft hover:text-ink";
}

/** Picks one of a few values. To switch between panels, use `Tabs`. */
export function Segmented<Value extends string>({
  label,
  options,
  value,
  onValueChange,
  className,
}: SegmentedProps<Value>): ReactNode {
  return (
    <RadioGroup
      aria-label={label}
      value={value}
      onValueChange={(next) => onValueChange(next)}
      className={clsx(trackStyle, className)}
    >
      {options.map((option) => (
        <Radio.Root
          key={option.value}
          value={option.value}
          className={clsx(segmentStyle, stateStyle(option.value === value))}
        >
          {option.icon && <option.icon />}
          {option.label}
        </Radio.Root>
      ))}
    </RadioGroup>
  );
}

/** Switches between panels. `children` is the content of the selected one. */
export function Tabs<Value extends string>({
  label,
  options,
  value,
  onValueChange,
  className,
  children,
}: SegmentedProps<Value> & { children: ReactNode }): ReactNode {
  return (
    <Base.Root
      value={value}
      onValueChange={(next: Value) => onValueChange(next)}
      className={clsx("flex flex-col gap-4", className)}
    >
      <Base.List aria-label={label} activateOnFocus className={trackStyle}>
        {options.map((option) => (
          <Base.Tab
            key={option.value}
            value={option.value}
            className={clsx(segmentStyle, stateStyle(option.value === value))}
          >
            {option.icon && <option.icon />}
            {option.label}
          </Base.Tab>
        ))}
      </Base.List>
      <Base.Panel key={value} value={value} className="min-h-0 flex-1 rounded-lg">
        {children}
      </Base.Panel>
    </Base.Root>
  );
}
