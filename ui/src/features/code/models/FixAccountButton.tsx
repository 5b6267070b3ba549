import type { ReactNode } from "react";
import { useLocation } from "wouter";
import { Button } from "../../../design";
import type { ErrorCode } from "../../../host";
import { OpenServicesButton, useManagesServices } from "../../services";
import { paths } from "../navigation/paths";

const ACCOUNT_ERRORS: ErrorCode[] = ["modelKey", "modelAddress", "modelBalance", "modelUnknown"];

/** The next step after an error that a model account or the server is to blame for. */
export function FixAccountButton({ code }: { code: ErrorCode }): ReactNode {
  const [, navigate] = useLocation();
  const manages = useManagesServices();
  if (code === "outOfPoints") return <OpenServicesButton>查看用量</OpenServicesButton>;
  if (code === "service" && manages) return <OpenServicesButton>打开模型与服务</OpenServicesButton>;
  if (!ACCOUNT_ERRORS.includes(code)) return null;
  return (
    <Button size="sm" onClick={() => navigate(paths.models)}>
      打开模型账号
    </Button>
  );
}
