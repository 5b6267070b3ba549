import { type ReactNode, useEffect } from "react";
import { Redirect } from "wouter";
import { toast } from "../design";
import { useUser } from "../features/account";
import { isClosed, moduleNames } from "../features/shell";
import type { Module } from "../host";
import { AccountScope } from "./AccountScope";

type WorkspaceProps = { module: Module; children: ReactNode };

function Gate({ module, children }: WorkspaceProps): ReactNode {
  const user = useUser();
  const closed = isClosed(module, user);

  useEffect(() => {
    // It can happen in the middle of someone's work, and they should hear why they were moved.
    if (closed) toast.info(`管理员已关闭 ${moduleNames[module].product}。`);
  }, [closed, module]);

  if (closed) return <Redirect to="~/" replace />;
  return user ? children : <Redirect to="~/login" replace />;
}

/** Shows a module to those who may use it. A courtesy only: the host checks every call. */
export function Workspace(props: WorkspaceProps): ReactNode {
  return (
    <AccountScope>
      <Gate {...props} />
    </AccountScope>
  );
}
