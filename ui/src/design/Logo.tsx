import type { ReactNode } from "react";

/** The mark in `resources/brand/mark.svg`, drawn with tokens. Decorative: name it in nearby text. */
export function Logo({ className = "size-6" }: { className?: string }): ReactNode {
  return (
    <svg aria-hidden="true" viewBox="0 0 64 64" className={`shrink-0 ${className}`}>
      <rect width="64" height="64" rx="15" className="fill-brand" />
      <path
        d="M15 49V34.5L32 47l17-12.5V49"
        fill="none"
        strokeWidth="6"
        strokeLinecap="round"
        strokeLinejoin="round"
        className="stroke-canvas"
      />
      <path
        d="M32 8c1.3 8.4 4.2 11.7 12 13-7.8 1.3-10.7 4.6-12 13-1.3-8.4-4.2-11.7-12-13 7.8-1.3 10.7-4.6 12-13Z"
        className="fill-spark"
      />
    </svg>
  );
}
