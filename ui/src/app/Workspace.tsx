import { QueryClientProvider } from "@tanstack/react-query";
import { type ReactNode, Suspense, useState } from "react";
import { Redirect } from "wouter";
import { Loading } from "../design";
import { useSession } from "../features/account";
import { closedBecause, useAppInfo } from "../features/shell";
import { createQueryClient, type Module } from "../host";

/** Keyed by user, so that nothing cached or typed passes to the next one at a shared computer. */
function UserScope({ children }: { children: ReactNode }): ReactNode {
  const [queries] = useState(createQueryClient);
  return <QueryClientProvider client={queries}>{children}</QueryClientProvider>;
}

/** Shows a module to those who may use it. A courtesy only: the host checks every call. */
export function Workspace({
  module,
  children,
}: {
  module: Module;
  children: ReactNode;
}): ReactNode {
  const session = useSession();
  const info = useAppInfo();

  if (!session.data || !info.data) {
    // The launcher explains the failure and offers to retry.
    return session.error || info.error ? <Redirect to="~/" replace /> : <Loading />;
  }
  const user = session.data.state === "signedIn" ? session.data.user : null;
  if (closedBecause(module, info.data, user)) return <Redirect to="~/" replace />;
  if (!user) return <Redirect to="~/login" replace />;
  return (
    <UserScope key={user.id}>
      <Suspense fallback={<Loading />}>{children}</Suspense>
    </UserScope>
  );
}
