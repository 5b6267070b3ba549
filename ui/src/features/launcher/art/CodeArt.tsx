import type { ReactNode } from "react";
import { Scene, Spark } from "./Scene";

/** An editor, and the snake game that came out of it. */
export function CodeArt(): ReactNode {
  return (
    <Scene>
      <rect x="22" y="30" width="138" height="104" rx="9" className="fill-canvas" />
      <path d="M22 48h138" />
      <g stroke="none" className="fill-brand-pale">
        <circle cx="33" cy="39.5" r="2.4" className="fill-spark" />
        <circle cx="41.5" cy="39.5" r="2.4" />
        <circle cx="50" cy="39.5" r="2.4" />
      </g>
      <g strokeWidth="4.5">
        <path d="M36 63h16M46 88h12M36 114h8" />
        <path d="M61 63h40M77 75.5h42M67 88h26M46 101h24" className="stroke-brand-pale" />
        <path d="M46 75.5h22M110 63h12" className="stroke-brand-mid" />
        <path d="M79 101h10" className="stroke-spark-pale" />
      </g>
      <path d="M97 96v10" className="stroke-spark" />
      <g transform="rotate(5 156 118)">
        <rect x="116" y="82" width="80" height="72" rx="9" className="fill-brand" />
        <path
          d="M130 96h52M130 110.5h52M130 125h52M130 139.5h52"
          strokeDasharray="0 13"
          strokeWidth="1.8"
          className="stroke-brand-mid"
        />
        <path d="M130 139.5h26V125h-13v-14.5h22" strokeWidth="8" className="stroke-canvas" />
        <circle cx="164.5" cy="109.3" r="1.2" stroke="none" className="fill-brand" />
        <circle cx="182" cy="110.5" r="4.5" stroke="none" className="fill-spark" />
      </g>
      <Spark x={183} y={50} size={13} />
      <Spark x={198} y={31} size={5.5} className="fill-brand-mid" />
      <path d="m44 146-6 5.5 6 5.5m18-11 6 5.5-6 5.5m-7-12.5-4 14" className="stroke-brand-mid" />
    </Scene>
  );
}
