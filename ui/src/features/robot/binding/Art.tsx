import type { ReactNode } from "react";

const faces = {
  hotspot: (
    <>
      <path d="M46 55v5M74 55v5" strokeWidth="5" className="stroke-canvas" />
      <path d="M56 68h8" className="stroke-canvas" />
      <path d="M53 15a10 10 0 0 1 14 0M47 9a18.5 18.5 0 0 1 26 0" className="stroke-spark" />
    </>
  ),
  code: (
    <path
      d="M39 57v8M47 57v8M55 57v8M65 57v8M73 57v8M81 57v8"
      strokeWidth="4"
      className="stroke-canvas"
    />
  ),
  happy: (
    <>
      <path d="M41 58q5-7 10 0M69 58q5-7 10 0M54 66q6 7 12 0" className="stroke-canvas" />
      <path d="M37 67h4M79 67h4" strokeWidth="3" className="stroke-spark" />
    </>
  ),
};

export type Face = keyof typeof faces;

/** A robot's head, showing what the real one does at this step. */
export function Art({ face }: { face: Face }): ReactNode {
  return (
    <svg
      aria-hidden="true"
      viewBox="12 0 96 94"
      fill="none"
      strokeWidth="2"
      strokeLinecap="round"
      className="size-20 shrink-0 stroke-brand"
    >
      <path d="M60 33v-7" />
      <circle cx="60" cy="22" r="3.5" stroke="none" className="fill-spark" />
      <rect x="16" y="52" width="88" height="19" rx="5" className="fill-brand-pale" />
      <rect x="22" y="33" width="76" height="56" rx="18" className="fill-canvas" />
      <rect x="30" y="41" width="60" height="40" rx="11" className="fill-brand" />
      {faces[face]}
    </svg>
  );
}
