import { createContext, type ReactNode, use, useEffect } from "react";
import { type Session, type StreamState, type User, useStream } from "../../host";

export type SignedIn = Extract<Session, { state: "signedIn" }>;

const SessionContext = createContext<StreamState<Session> | null>(null);

const forgetters = new Set<() => void>();

/** For what outlives its module's screens, and which the next user must not find. */
export function onSignOut(forget: () => void): void {
  forgetters.add(forget);
}

function keyOf(session: Session | undefined): string | null {
  return session?.state === "signedIn" ? `${session.server.id}.${session.user.id}` : null;
}

/** Follows the session once for the whole app, so that no two screens disagree about it. */
export function SessionProvider({ children }: { children: ReactNode }): ReactNode {
  const session = useStream("account.session", null);
  const account = keyOf(session.data);
  useEffect(() => {
    if (account === null) return undefined;
    return () => {
      for (const forget of forgetters) forget();
    };
  }, [account]);
  return <SessionContext value={session}>{children}</SessionContext>;
}

/** Nobody is known to be signed in or out while `data` is undefined or `starting`. */
export function useSession(): StreamState<Session> {
  const session = use(SessionContext);
  if (!session) throw new Error("useSession needs a SessionProvider");
  return session;
}

export function useSignedIn(): SignedIn | null {
  const session = use(SessionContext)?.data;
  return session?.state === "signedIn" ? session : null;
}

export function useUser(): User | null {
  return useSignedIn()?.user ?? null;
}

/** Tells accounts apart across servers. Whatever the interface keeps for a user goes under it. */
export function useAccountKey(): string | null {
  return keyOf(use(SessionContext)?.data);
}
