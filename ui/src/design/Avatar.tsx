import { clsx } from "clsx";
import { type ReactNode, useState } from "react";

const sizes = {
  sm: "size-6 text-xs",
  md: "size-7 text-sm",
  lg: "size-10 text-lg",
  xl: "size-18 text-3xl",
};

export type AvatarProps = {
  name: string;
  /** A picture's address. */
  src?: string;
  size?: keyof typeof sizes;
  className?: string;
};

/** A round picture or, failing that, a name's first character. Decorative: show the name beside it. */
export function Avatar({ name, src, size = "md", className }: AvatarProps): ReactNode {
  const [broken, setBroken] = useState<string>();
  // By code point, since a rare character in a name takes two UTF-16 units.
  const [initial = ""] = name.trim();
  return (
    <span
      aria-hidden
      className={clsx(
        "inline-grid shrink-0 select-none place-items-center overflow-hidden rounded-full bg-brand-pale font-medium text-brand-deep",
        sizes[size],
        className,
      )}
    >
      {src && src !== broken ? (
        <img
          src={src}
          alt=""
          draggable={false}
          onError={() => setBroken(src)}
          className="size-full object-cover"
        />
      ) : (
        initial.toUpperCase()
      )}
    </span>
  );
}
