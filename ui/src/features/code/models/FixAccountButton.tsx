import type { ReactNode } from "react";
import { useLocation } from "wouter";
import { Button } from "../../../design";
import type { ErrorCode } from "../../../host";
import { paths } from "../navigation/paths";

const ACCOUNT_ERRORS: ErrorCode[] = ["modelKey", "modelAddress", "modelBalance", "modelUnknown"];

/** The next step after an error that a model account is to blame for; nothing after any other. */
export function FixAccountButton({ code }: { code: ErrorCode }): ReactNode {
  const [, navigate] = useLocation();
  if (!ACCOUNT_ERRORS.includes(code)) return null;
  return (
    <Button size="sm" onClick={() => navigate(paths.models)}>
      打开模型账号
    </Button>
  );
}
