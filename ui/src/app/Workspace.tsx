import { type ReactNode, useEffect } from "react";
import { Redirect } from "wouter";
import { Loading, toast } from "../design";
import { useUser } from "../features/account";
import { closedBecause, moduleNames, useAppInfo } from "../features/shell";
import type { AppInfo, Module } from "../host";
import { AccountScope } from "./AccountScope";

type WorkspaceProps = { module: Module; children: ReactNode };

function Gate({ module, info, children }: WorkspaceProps & { info: AppInfo }): ReactNode {
  const user = useUser();
  const closure = closedBecause(module, info, user);

  useEffect(() => {
    // It can happen in the middle of someone's work, and they should hear why they were moved.
    if (closure === "switchedOff") toast.info(`管理员已关闭 ${moduleNames[module].product}。`);
  }, [closure, module]);

  if (closure) return <Redirect to="~/" replace />;
  return user ? children : <Redirect to="~/login" replace />;
}

/** Shows a module to those who may use it. A courtesy only: the host checks every call. */
export function Workspace(props: WorkspaceProps): ReactNode {
  const info = useAppInfo();
  if (!info.data) return info.error ? <Redirect to="~/" replace /> : <Loading />;
  return (
    <AccountScope>
      <Gate {...props} info={info.data} />
    </AccountScope>
  );
}
