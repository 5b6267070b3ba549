import { clsx } from "clsx";
import type { ReactNode } from "react";

const sizes = { sm: "size-6 text-xs", md: "size-7 text-sm", lg: "size-10 text-lg" };

type AvatarProps = { name: string; size?: keyof typeof sizes; className?: string };

/** The first character of a name. Decorative: show the name beside it. */
export function Avatar({ name, size = "md", className }: AvatarProps): ReactNode {
  // By code point, since a rare character in a name takes two UTF-16 units.
  const [initial = ""] = name.trim();
  return (
    <span
      aria-hidden
      className={clsx(
        "inline-grid shrink-0 select-none place-items-center rounded-full bg-brand-pale font-medium text-brand-deep",
        sizes[size],
        className,
      )}
    >
      {initial.toUpperCase()}
    </span>
  );
}
