import type { ReactNode } from "react";
import type { HostError } from "../host";
import { ErrorDetail } from "./ErrorDetail";
import { Notice } from "./Notice";

type ErrorNoticeProps = {
  error: HostError;
  /** The next step, usually a small `Button`. */
  action?: ReactNode;
  className?: string;
};

export function ErrorNotice({ error, action, className }: ErrorNoticeProps): ReactNode {
  return (
    <Notice tone="danger" action={action} className={className}>
      <p className="whitespace-pre-line">{error.message}</p>
      {error.detail && <ErrorDetail detail={error.detail} />}
    </Notice>
  );
}
