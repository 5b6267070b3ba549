import { ContextMenu as BaseContextMenu } from "@base-ui/react/context-menu";
import { Menu as Base } from "@base-ui/react/menu";
import { clsx } from "clsx";
import { Check, ChevronRight, type LucideIcon } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import { optionStyle, popupStyle } from "./styles";
import type { Side } from "./Tooltip";

type PopupProps = {
  side?: Side;
  align?: "start" | "center" | "end";
  /** Styles the popup, usually to set its width. */
  className?: string;
  children: ReactNode;
};

function Popup({ side, align = "start", className, children }: PopupProps): ReactNode {
  return (
    <Base.Portal>
      <Base.Positioner side={side} align={align} sideOffset={4} className="outline-none">
        <Base.Popup className={clsx(popupStyle, "min-w-40", className)}>{children}</Base.Popup>
      </Base.Positioner>
    </Base.Portal>
  );
}

type MenuProps = PopupProps & {
  /** A `Button`, an `IconButton` or a plain `<button>`. */
  trigger: ReactElement;
};

export function Menu({ trigger, ...popup }: MenuProps): ReactNode {
  return (
    <Base.Root>
      <Base.Trigger render={trigger} />
      <Popup {...popup} />
    </Base.Root>
  );
}

/** Opens the same kind of items on a right click anywhere in `trigger`. */
export function ContextMenu({ trigger, ...popup }: MenuProps): ReactNode {
  return (
    <BaseContextMenu.Root>
      <BaseContextMenu.Trigger render={trigger} />
      <Popup {...popup} />
    </BaseContextMenu.Root>
  );
}

type RowProps = { icon?: LucideIcon; description?: string; children: ReactNode };

function Row({ icon: Icon, description, children }: RowProps): ReactNode {
  return (
    <>
      {Icon && <Icon className="mt-0.5 size-4 self-start opacity-75" />}
      <div className="min-w-0 flex-1">
        <div className="truncate">{children}</div>
        {description && <div className="text-ink-muted text-xs">{description}</div>}
      </div>
    </>
  );
}

type MenuItemProps = RowProps & { onClick: () => void; danger?: boolean; disabled?: boolean };

export function MenuItem({ onClick, danger, disabled, ...row }: MenuItemProps): ReactNode {
  return (
    <Base.Item
      onClick={() => onClick()}
      disabled={disabled}
      className={clsx(optionStyle, danger && "text-danger")}
    >
      <Row {...row} />
    </Base.Item>
  );
}

type SubmenuProps = {
  label: string;
  icon?: LucideIcon;
  /** The current choice, shown beside the arrow. */
  value?: string;
  children: ReactNode;
};

export function Submenu({ label, icon, value, children }: SubmenuProps): ReactNode {
  return (
    <Base.SubmenuRoot>
      <Base.SubmenuTrigger className={clsx(optionStyle, "data-popup-open:bg-hover")}>
        <Row icon={icon}>{label}</Row>
        {value && <span className="max-w-40 truncate pl-4 text-ink-muted">{value}</span>}
        <ChevronRight className="text-ink-muted" />
      </Base.SubmenuTrigger>
      <Popup>{children}</Popup>
    </Base.SubmenuRoot>
  );
}

export function MenuGroup({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <Base.Group>
      <Base.GroupLabel className="select-none truncate px-2 pt-1.5 pb-1 text-ink-muted text-xs">
        {label}
      </Base.GroupLabel>
      {children}
    </Base.Group>
  );
}

type MenuRadioGroupProps<Value extends string> = {
  value: Value | null;
  onValueChange: (value: Value) => void;
  children: ReactNode;
};

export function MenuRadioGroup<Value extends string>({
  value,
  onValueChange,
  children,
}: MenuRadioGroupProps<Value>): ReactNode {
  return (
    <Base.RadioGroup value={value} onValueChange={(next: Value) => onValueChange(next)}>
      {children}
    </Base.RadioGroup>
  );
}

type MenuRadioItemProps = RowProps & { value: string; disabled?: boolean };

export function MenuRadioItem({ value, disabled, ...row }: MenuRadioItemProps): ReactNode {
  return (
    <Base.RadioItem value={value} disabled={disabled} closeOnClick className={optionStyle}>
      <Row {...row} />
      <Base.RadioItemIndicator keepMounted className="pl-2 text-brand data-unchecked:invisible">
        <Check />
      </Base.RadioItemIndicator>
    </Base.RadioItem>
  );
}

export function MenuSeparator(): ReactNode {
  return <Base.Separator className="-mx-1 my-1 h-px bg-line" />;
}
