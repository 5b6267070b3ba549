import { Button as Base } from "@base-ui/react/button";
import { clsx } from "clsx";
import type { LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { Spinner } from "./Spinner";
import { type Side, Tooltip } from "./Tooltip";

const common =
  "inline-flex shrink-0 select-none items-center justify-center gap-1.5 whitespace-nowrap font-medium transition-colors data-disabled:pointer-events-none data-disabled:not-aria-busy:opacity-45";

const variants = {
  primary: "bg-brand text-canvas shadow-control hover:bg-brand-deep",
  secondary: "border border-line-strong bg-canvas text-ink shadow-control hover:bg-surface",
  ghost: "text-ink-soft hover:bg-ink/6 hover:text-ink aria-expanded:bg-ink/6",
  danger: "bg-danger text-canvas shadow-control hover:bg-danger/90",
};

const sizes = {
  sm: "h-7 rounded-md px-2.5 text-sm",
  md: "h-9 rounded-lg px-3.5 text-base",
  lg: "h-10 rounded-lg px-4 text-base",
};

const iconSizes = { sm: "size-7 rounded-md text-sm", md: "size-8 rounded-lg text-base" };

export type ButtonProps = ComponentProps<"button"> & {
  variant?: keyof typeof variants;
  size?: keyof typeof sizes;
  icon?: LucideIcon;
  /** Shows a spinner and ignores presses, but keeps the keyboard focus. */
  loading?: boolean;
};

export function Button({
  variant = "secondary",
  size = "md",
  icon: Icon,
  loading = false,
  disabled,
  className,
  children,
  ...props
}: ButtonProps): ReactNode {
  return (
    <Base
      {...props}
      disabled={disabled || loading}
      focusableWhenDisabled={loading}
      aria-busy={loading || undefined}
      className={clsx(common, variants[variant], sizes[size], className)}
    >
      {loading ? <Spinner /> : Icon && <Icon />}
      {children}
    </Base>
  );
}

export type IconButtonProps = Omit<ComponentProps<"button">, "children"> & {
  icon: LucideIcon;
  /** Both the accessible name and the tooltip. */
  label: string;
  variant?: keyof typeof variants;
  size?: keyof typeof iconSizes;
  tooltipSide?: Side;
};

export function IconButton({
  icon: Icon,
  label,
  variant = "ghost",
  size = "md",
  tooltipSide,
  className,
  ...props
}: IconButtonProps): ReactNode {
  return (
    <Tooltip content={label} side={tooltipSide}>
      <Base
        {...props}
        aria-label={label}
        className={clsx(common, variants[variant], iconSizes[size], className)}
      >
        <Icon />
      </Base>
    </Tooltip>
  );
}
