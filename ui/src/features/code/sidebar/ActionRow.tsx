import { clsx } from "clsx";
import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { iconSlotStyle, rowStyle } from "../../../design";
import { ariaShortcut, shortcutLabel } from "../navigation/shortcuts";

type ActionRowProps = {
  icon: LucideIcon;
  label: string;
  shortcut?: string;
  pressed?: boolean;
  onClick: () => void;
};

/** A row that opens something over or beside the page. */
export function ActionRow({
  icon: Icon,
  label,
  shortcut,
  pressed,
  onClick,
}: ActionRowProps): ReactNode {
  return (
    <button
      type="button"
      aria-pressed={pressed}
      aria-keyshortcuts={shortcut && ariaShortcut(shortcut)}
      onClick={onClick}
      className={clsx(rowStyle, "text-ink-soft aria-pressed:font-medium aria-pressed:text-brand")}
    >
      <span className={iconSlotStyle}>
        <Icon />
      </span>
      <span className="flex-1">{label}</span>
      <span aria-hidden className="font-normal text-ink-muted text-xs">
        {shortcut && shortcutLabel(shortcut)}
      </span>
    </button>
  );
}
