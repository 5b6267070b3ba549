import { clsx } from "clsx";
import type { ComponentProps, ReactNode } from "react";
import { Link, useRoute } from "wouter";

/** A row of a sidebar. */
export const rowStyle =
  "flex h-8 w-full shrink-0 cursor-default select-none items-center gap-2 rounded-lg px-2 text-left text-sm -outline-offset-2 transition-colors hover:bg-hover";

/** Lines an icon up with the avatars in other rows. */
export const iconSlotStyle = "grid w-5.5 shrink-0 place-items-center";

type NavRowProps = Omit<ComponentProps<"a">, "href"> & {
  href: string;
  /** Marks it on the pages below its address too. */
  within?: boolean;
  /** For a page that its path alone does not tell from others. */
  selected?: boolean;
};

/** A sidebar's link, marked while its page is open. */
export function NavRow({ href, within, selected, className, ...link }: NavRowProps): ReactNode {
  const [matches] = useRoute(within ? `${href}/*?` : href);
  const current = selected ?? matches;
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
