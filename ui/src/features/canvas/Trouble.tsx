import type { ReactNode } from "react";
import { Button, ErrorDetail, Notice } from "../../design";
import type { HostError } from "../../host";
import { NextStep } from "./abilities";

type TroubleProps = {
  problem: { code: string; message: string; detail?: string | null };
  tone?: "danger" | "warning";
  /** Buttons, before the one that the problem's code calls for. */
  children?: ReactNode;
};

/** A refusal or a failure. Its buttons go below it, since the columns here are narrow. */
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

type UnknownProps = {
  cause: HostError;
  onRetry: () => unknown;
  onGiveUp?: () => void;
  children: string;
};

/** A command that the server may or may not have. */
export function Unknown({ cause, onRetry, onGiveUp, children }: UnknownProps): ReactNode {
  const detail = [cause.message, cause.detail].filter(Boolean).join("\n");
  return (
    <Trouble tone="warning" problem={{ code: cause.code, message: children, detail }}>
      <Button size="sm" onClick={() => onRetry()}>
        重试
      </Button>
      {onGiveUp && (
        <Button size="sm" variant="ghost" onClick={onGiveUp}>
          不用了
        </Button>
      )}
    </Trouble>
  );
}
