import { Input } from "@base-ui/react/input";
import { clsx } from "clsx";
import type { LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { useCompositionGuard } from "./composition";
import { controlStyle } from "./styles";

export type TextInputProps = Omit<ComponentProps<"input">, "size" | "onSubmit"> & {
  onValueChange?: (value: string) => void;
  /** Runs on Enter, instead of submitting the enclosing form. */
  onSubmit?: () => void;
  size?: "sm" | "md";
  icon?: LucideIcon;
  /** A small button inside the right edge. */
  trailing?: ReactNode;
};

/** The app's one single-line text field. `className` styles its outer box. */
export function TextInput({
  onValueChange,
  onSubmit,
  onKeyDown,
  size = "md",
  icon: Icon,
  trailing,
  className,
  ...props
}: TextInputProps): ReactNode {
  const guard = useCompositionGuard();
  return (
    <div className={clsx("relative flex min-w-0 items-center", className)}>
      {Icon && <Icon className="pointer-events-none absolute left-2.5 size-4 text-ink-muted" />}
      <Input
        autoComplete="off"
        autoCapitalize="off"
        autoCorrect="off"
        spellCheck={false}
        {...props}
        {...guard}
        onValueChange={(value) => onValueChange?.(value)}
        onKeyDown={(event) => {
          onKeyDown?.(event);
          if (!onSubmit || event.key !== "Enter" || event.defaultPrevented) return;
          event.preventDefault();
          onSubmit();
        }}
        className={clsx(
          controlStyle,
          "w-full min-w-0 placeholder:text-ink-faint",
          size === "sm" ? "h-7 text-sm" : "h-9",
          Icon ? "pl-8" : "pl-3",
          trailing ? "pr-9" : "pr-3",
        )}
      />
      {trailing && <div className="absolute right-1 flex">{trailing}</div>}
    </div>
  );
}
