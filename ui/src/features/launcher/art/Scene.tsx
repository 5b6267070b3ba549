import type { ReactNode } from "react";

/** The stage and pen that the four illustrations share. */
export function Scene({ children }: { children: ReactNode }): ReactNode {
  return (
    <svg
      aria-hidden="true"
      viewBox="0 0 220 180"
      fill="none"
      strokeWidth="1.6"
      strokeLinecap="round"
      strokeLinejoin="round"
      className="size-full stroke-brand"
    >
      {children}
    </svg>
  );
}

type SparkProps = { x: number; y: number; size: number; className?: string };

/** The logo's spark, centred on a point. */
export function Spark({ x, y, size, className = "fill-spark" }: SparkProps): ReactNode {
  return (
    <path
      d="M0-1C.13-.36.35-.13.92 0 .35.13.13.36 0 1-.13.36-.35.13-.92 0-.35-.13-.13-.36 0-1Z"
      transform={`translate(${x} ${y}) scale(${size})`}
      stroke="none"
      className={className}
    />
  );
}
