import { clsx } from "clsx";
import { type ReactNode, useMemo } from "react";
import { encode } from "uqr";

type QrCodeProps = { text: string; label: string; className?: string };

export function QrCode({ text, label, className = "size-32" }: QrCodeProps): ReactNode {
  // Scanners need the blank border.
  const { size, data } = useMemo(() => encode(text, { ecc: "M", border: 4 }), [text]);
  const squares = data.flatMap((row, y) =>
    row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : "")),
  );
  return (
    <svg
      role="img"
      aria-label={label}
      viewBox={`0 0 ${size} ${size}`}
      shapeRendering="crispEdges"
      className={clsx("shrink-0 rounded-lg border bg-canvas fill-ink", className)}
    >
      <path d={squares.join("")} />
    </svg>
  );
}
