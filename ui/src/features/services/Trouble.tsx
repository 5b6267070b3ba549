import type { ReactNode } from "react";
import { ErrorDetail, Notice } from "../../design";
import { NextStep } from "./abilities";

type TroubleProps = {
  problem: { code: string; message: string; detail?: string | null };
  tone?: "danger" | "warning";
  /** Buttons, before the one that the problem's code calls for. */
  children?: ReactNode;
};

/** A refusal or a failure. Its buttons go below it, to suit a narrow column. */
export function Trouble({ problem, tone = "danger", children }: TroubleProps): ReactNode {
  return (
    <Notice tone={tone}>
      <p className="whitespace-pre-line">{problem.message}</p>
      {problem.detail && <ErrorDetail detail={problem.detail} />}
      <div className="mt-2 flex flex-wrap gap-2 empty:hidden">
        {children}
        <NextStep code={problem.code} />
      </div>
    </Notice>
  );
}
