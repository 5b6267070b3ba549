import { clsx } from "clsx";
import type { LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { Link, useRoute } from "wouter";
import { ariaShortcut, shortcutLabel } from "../navigation/shortcuts";

export const rowStyle =
  "flex h-8 w-full shrink-0 cursor-default select-none items-center gap-2 rounded-lg px-2 text-left text-sm -outline-offset-2 transition-colors hover:bg-hover";

/** Lines an icon up with the agents' avatars. */
export const iconSlotStyle = "grid w-5.5 shrink-0 place-items-center";

type NavRowProps = Omit<ComponentProps<"a">, "href"> & { href: string };

export function NavRow({ href, className, ...link }: NavRowProps): ReactNode {
  const [current] = useRoute(href);
  return (
    <Link
      {...link}
      href={href}
      draggable={false}
      aria-current={current ? "page" : undefined}
      className={clsx(
        rowStyle,
        current ? "bg-selected hover:bg-selected" : "text-ink-soft",
        className,
      )}
    />
  );
}

type ActionRowProps = {
  icon: LucideIcon;
  label: string;
  shortcut: string;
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
      aria-keyshortcuts={ariaShortcut(shortcut)}
      onClick={onClick}
      className={clsx(rowStyle, "text-ink-soft aria-pressed:font-medium aria-pressed:text-brand")}
    >
      <span className={iconSlotStyle}>
        <Icon />
      </span>
      <span className="flex-1">{label}</span>
      <span aria-hidden className="font-normal text-ink-faint text-xs">
        {shortcutLabel(shortcut)}
      </span>
    </button>
  );
}
