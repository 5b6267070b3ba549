import type { ReactNode } from "react";
import { Button } from "../../design";
import type { HostError } from "../../host";
import { Trouble } from "../services";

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
