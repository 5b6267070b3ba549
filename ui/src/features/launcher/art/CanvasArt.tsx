import type { ReactNode } from "react";
import { Scene, Spark } from "./Scene";

/** A sunrise being painted, with brush and palette. */
export function CanvasArt(): ReactNode {
  return (
    <Scene>
      <rect
        x="52"
        y="30"
        width="116"
        height="96"
        rx="8"
        transform="rotate(7 110 78)"
        stroke="none"
        className="fill-brand-pale"
      />
      <g transform="rotate(-4 100 82)">
        <rect x="38" y="32" width="126" height="102" rx="8" className="fill-canvas" />
        <g stroke="none">
          <rect x="47" y="41" width="108" height="84" rx="3" className="fill-spark-soft" />
          <circle cx="122" cy="78" r="21" className="fill-spark-pale" />
          <circle cx="122" cy="78" r="13" className="fill-spark" />
          <path
            d="M47 98c10-6 17-27 28-27s19 22 30 22c7 0 11-7 19-7 11 0 19 14 31 16v18H47Z"
            className="fill-brand-mid"
          />
          <path
            d="M47 109c16-11 28-9 44-2s36-9 64 3v12a3 3 0 0 1-3 3H50a3 3 0 0 1-3-3Z"
            className="fill-brand"
          />
        </g>
        <path d="M60 56q4-3 7 1 3-4 7-1M80 51q3-2 5 1 2-3 5-1" strokeWidth="1.3" />
      </g>
      <path
        d="M45 116c-16 1-27 11-26 23s14 20 29 18c7-1 6-6 8-10s7-3 12-5c10-5 1-27-23-26Z"
        className="fill-canvas"
      />
      <g stroke="none">
        <circle cx="56" cy="128" r="4" className="fill-spark" />
        <circle cx="43" cy="126.5" r="4" className="fill-spark-pale" />
        <circle cx="31.5" cy="134" r="4" className="fill-brand-mid" />
        <circle cx="35" cy="146" r="4" className="fill-brand" />
      </g>
      <g transform="rotate(32 172 118)">
        <path d="m168 122 1.5-48a2.5 2.5 0 0 1 5 0l1.5 48Z" className="fill-canvas" />
        <path d="M168 122h8v9h-8z" className="fill-brand-pale" />
        <path d="M168 131c-5 7-2 16 5 23 0-7 8-14 3-23Z" className="fill-spark" />
      </g>
      <path d="M100 155c10-8 14 5 24 0s12-3 20-3" strokeWidth="2.5" className="stroke-spark-pale" />
      <Spark x={190} y={42} size={11} />
      <Spark x={22} y={66} size={5.5} className="fill-brand-mid" />
    </Scene>
  );
}
