// Nothing cached, typed or addressed may pass to the next user of a shared computer.

import { QueryClientProvider } from "@tanstack/react-query";
import { type ReactNode, Suspense, useLayoutEffect, useRef, useState } from "react";
import { Redirect, useLocation } from "wouter";
import { Loading } from "../design";
import { useAccountKey, useSession } from "../features/account";
import { createQueryClient } from "../host";

function OwnQueries({ children }: { children: ReactNode }): ReactNode {
  const [queries] = useState(createQueryClient);
  return <QueryClientProvider client={queries}>{children}</QueryClientProvider>;
}

/** Waits to hear who is here, if anyone, and starts `children` afresh whenever that changes. */
export function AccountScope({ children }: { children: ReactNode }): ReactNode {
  const { data, error } = useSession();
  const account = useAccountKey();
  if (!data || data.state === "starting") {
    // The launcher explains the failure and offers to retry.
    return error ? <Redirect to="~/" replace /> : <Loading label="正在恢复登录" />;
  }
  return (
    <OwnQueries key={account}>
      <Suspense fallback={<Loading />}>{children}</Suspense>
    </OwnQueries>
  );
}

/** Leaves an account's page when it goes: for the login page if that has a reason to give. */
export function useLeaveWithAccount(): void {
  const [, navigate] = useLocation();
  const session = useSession().data;
  const account = useAccountKey();
  const last = useRef(account);
  const next = session?.state === "signedOut" && session.notice ? "/login" : "/";
  // Before the paint, or it could undo a click on what the next person sees.
  useLayoutEffect(() => {
    if (last.current !== null && last.current !== account) navigate(next, { replace: true });
    last.current = account;
  }, [account, next, navigate]);
}
