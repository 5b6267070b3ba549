import { clsx } from "clsx";
import type { ReactNode } from "react";
import { Link, useRoute } from "wouter";

export const rowStyle =
  "flex h-8 w-full shrink-0 cursor-default select-none items-center gap-2 rounded-lg px-2 text-left text-sm -outline-offset-2 transition-colors hover:bg-hover";

/** Lines an icon up with the agents' avatars. */
export const iconSlotStyle = "grid w-5.5 shrink-0 place-items-center";

type NavRowProps = { href: string; title?: string; children: ReactNode };

export function NavRow({ href, title, children }: NavRowProps): ReactNode {
  const [current] = useRoute(href);
  return (
    <Link
      href={href}
      title={title}
      draggable={false}
      aria-current={current ? "page" : undefined}
      className={clsx(rowStyle, current ? "bg-selected hover:bg-selected" : "text-ink-soft")}
    >
      {children}
    </Link>
  );
}
