import { clsx } from "clsx";
import type { ReactNode } from "react";
import { type Eyes, lookOf, type Mouth } from "./emotions";

/** Strokes, and how thick they are. */
const eyes: Record<Eyes, [string, number]> = {
  open: ["M60 63v8M100 63v8", 10],
  wide: ["M60 65v3M100 65v3", 16],
  smiling: ["M52 70q8-13 16 0M92 70q8-13 16 0", 5],
  closed: ["M52 66q8 8 16 0M92 66q8 8 16 0", 5],
  winking: ["M58 62v10h4v-10zM106 61l-12 6 12 6", 5.5],
  low: ["M53 69l13-5M107 69l-13-5", 7],
  cross: ["M53 63l13 6M107 63l-13 6", 7],
  aside: ["M66 59v6M106 59v6", 10],
};

const mouths: Record<Mouth, string> = {
  smile: "M71 84q9 8 18 0",
  grin: "M70 82h20q-1 11-10 11t-10-11z",
  flat: "M75 87h12",
  frown: "M72 90q8-7 16 0",
  round: "M76 87a4 4.5 0 1 0 8 0a4 4.5 0 1 0-8 0",
  wavy: "M68 87q4-5 8 0t8 0 8 0",
};

type FaceProps = {
  emotion: string | null;
  speaking?: boolean;
  /** Lights the antenna. */
  attentive?: boolean;
  className?: string;
};

export function Face({ emotion, speaking, attentive, className }: FaceProps): ReactNode {
  const look = lookOf(emotion);
  const [eyePath, eyeWidth] = eyes[look.eyes];
  return (
    <svg
      role="img"
      aria-label={`表情：${look.label}`}
      viewBox="0 0 160 124"
      strokeLinecap="round"
      strokeLinejoin="round"
      className={clsx("shrink-0", className)}
    >
      <path d="M80 28V14" strokeWidth={4} className="stroke-brand-mid" />
      <circle
        cx={80}
        cy={11}
        r={7}
        className={attentive ? "fill-spark motion-safe:animate-pulse" : "fill-spark-pale"}
      />
      <rect x={6} y={57} width={148} height={32} rx={10} className="fill-brand-mid" />
      <rect x={17} y={26} width={126} height={94} rx={34} className="fill-brand-pale" />
      <rect x={28} y={38} width={104} height={70} rx={25} className="fill-brand-deep" />
      {look.blushes && <path d="M43 83h7M110 83h7" strokeWidth={7} className="stroke-spark/80" />}
      <g className="fill-none stroke-canvas">
        <path d={eyePath} strokeWidth={eyeWidth} />
        {speaking ? (
          <ellipse
            cx={80}
            cy={87}
            rx={8}
            ry={7}
            className="transform-fill origin-center fill-canvas motion-safe:animate-talk"
          />
        ) : (
          <path d={mouths[look.mouth]} strokeWidth={4} />
        )}
      </g>
    </svg>
  );
}
