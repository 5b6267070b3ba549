import type { ReactNode } from "react";

/** The mark in `resources/brand/mark.svg`, drawn with tokens. Decorative: name it in nearby text. */
export function Logo({ className = "size-6" }: { className?: string }): ReactNode {
  return (
    <svg aria-hidden="true" viewBox="0 0 64 64" className={`shrink-0 ${className}`}>
      <rect width="64" height="64" rx="15" className="fill-brand" />
      <path
        d="M15 49V32c8.5 0 14.5 4.5 17 13 2.5-8.5 8.5-13 17-13v17"
        fill="none"
        strokeWidth="6"
        strokeLinecap="round"
        strokeLinejoin="round"
        className="stroke-canvas"
      />
      <path
        d="M32 8.5c1.4 7.4 3.8 10 10.5 11.5-6.7 1.5-9.1 4.1-10.5 11.5-1.4-7.4-3.8-10-10.5-11.5 6.7-1.5 9.1-4.1 10.5-11.5Z"
        className="fill-spark"
      />
    </svg>
  );
}
