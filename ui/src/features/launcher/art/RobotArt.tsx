import type { ReactNode } from "react";
import { Scene, Spark } from "./Scene";

/** A desk robot that waves and talks. */
export function RobotArt(): ReactNode {
  return (
    <Scene>
      <ellipse cx="98" cy="158" rx="48" ry="5" stroke="none" className="fill-brand-pale" />
      <path d="M74 126c-9 3-13 9-14 16M122 128c12 1 20-3 25-12" />
      <circle cx="59.5" cy="145" r="4.5" className="fill-canvas" />
      <circle cx="149" cy="112" r="5" className="fill-canvas" />
      <path d="M89 108h18v12H89z" className="fill-brand-pale" />
      <path
        d="M86 118h24a14 14 0 0 1 14 14v19a6 6 0 0 1-6 6H78a6 6 0 0 1-6-6v-19a14 14 0 0 1 14-14Z"
        className="fill-canvas"
      />
      <circle cx="98" cy="133" r="4.5" stroke="none" className="fill-spark" />
      <path d="M89 146h18" strokeWidth="3" className="stroke-brand-pale" />
      <g transform="rotate(-5 96 80)">
        <path d="M96 48V37" />
        <Spark x={96} y={26} size={11} />
        <rect x="46" y="69" width="100" height="22" rx="6" className="fill-brand-pale" />
        <rect x="53" y="48" width="86" height="64" rx="20" className="fill-canvas" />
        <rect x="62" y="57" width="68" height="46" rx="13" className="fill-brand" />
        <g className="stroke-canvas">
          <path d="M82 73v6M110 73v6" strokeWidth="6" />
          <path d="M90 88q6 6 12 0" strokeWidth="2.2" />
        </g>
        <path d="M72 88h4M116 88h4" strokeWidth="3.5" className="stroke-spark" />
      </g>
      <path
        d="M163 30h28a11 11 0 0 1 11 11v10a11 11 0 0 1-11 11h-22l-12 9 1-10.2a11 11 0 0 1-6-9.8V41a11 11 0 0 1 11-11Z"
        className="fill-canvas"
      />
      <path
        d="M165 44v4M171 40v12M183 41v10M189 44v4"
        strokeWidth="2.5"
        className="stroke-brand-mid"
      />
      <path d="M177 37.5v17" strokeWidth="2.5" className="stroke-spark" />
      <path d="M159 103q4 5 3 12M166 99q6 8 4 18" className="stroke-brand-mid" />
      <Spark x={29} y={112} size={5.5} className="fill-brand-mid" />
    </Scene>
  );
}
