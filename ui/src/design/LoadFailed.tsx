import type { ReactNode } from "react";
import type { HostError } from "../host";
import { Button } from "./Button";
import { ErrorNotice } from "./ErrorNotice";

type LoadFailedProps = { error: HostError; onRetry: () => void; className?: string };

/** Stands in for content that could not be fetched. */
export function LoadFailed({ error, onRetry, className }: LoadFailedProps): ReactNode {
  return (
    <ErrorNotice
      error={error}
      className={className}
      action={
        <Button size="sm" onClick={() => onRetry()}>
          重试
        </Button>
      }
    />
  );
}
