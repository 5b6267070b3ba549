import type { ReactNode } from "react";
import { Scene, Spark } from "./Scene";

/** A rocket lifting off from an open book. */
export function LearningArt(): ReactNode {
  return (
    <Scene>
      <path
        d="M34 96h152l8 56c-26-4-50-4-74 3a11 7 0 0 1-20 0c-24-7-48-7-74-3Z"
        className="fill-brand"
      />
      <path d="M110 98C92 84 66 83 41 88l-7 56c26-5 54-4 76 8Z" className="fill-canvas" />
      <path d="M110 98c18-14 44-15 69-10l7 56c-26-5-54-4-76 8Z" className="fill-canvas" />
      <g strokeWidth="3.5" className="stroke-brand-pale">
        <path d="M53 101c10-1.5 19-1 28 1" className="stroke-brand-mid" />
        <path d="M51.5 114c16-2 31-1 46 5M50 127c12-1.5 24-1 35 2" />
        <path d="M136 111c10-3 20-3 32-2M136 126c7-2 14-3 22-2.5" />
      </g>
      <path d="m121 114 3 2.5 5-7.5M121 129l3 2.5 5-7.5" strokeWidth="2" className="stroke-spark" />
      <path d="M110 90c1-6 3-10 6-14" strokeDasharray="1 5" className="stroke-brand-mid" />
      <g transform="translate(137 46) rotate(38)">
        <path d="M-5 18c-2 6 1 12 5 16 4-4 7-10 5-16Z" stroke="none" className="fill-spark" />
        <path d="M-10 2c-7 4-9 10-9 18l11-6M10 2c7 4 9 10 9 18L8 14" className="fill-brand-mid" />
        <path d="M0-31C12-21 14-3 8 17H-8C-14-3-12-21 0-31Z" className="fill-canvas" />
        <circle cy="-8" r="5" className="fill-spark-pale" />
        <path d="M0 7v10" />
      </g>
      <circle cx="63" cy="47" r="11" className="fill-brand-pale" />
      <path d="M52 47c-7 4-10 8-8.5 10 2 3 12 1 23-4s18-12 16-15c-1-2-6-1.5-12 .5" />
      <Spark x={186} y={56} size={10} />
      <Spark x={101} y={30} size={5.5} className="fill-brand-mid" />
    </Scene>
  );
}
