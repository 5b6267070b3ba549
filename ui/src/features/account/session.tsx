import { createContext, type ReactNode, use, useEffect } from "react";
import { type Session, type StreamState, type User, useStream } from "../../host";

const SessionContext = createContext<StreamState<Session> | null>(null);

const forgetters = new Set<() => void>();

/** For what outlives its module's screens, and which the next user must not find. */
export function onSignOut(forget: () => void): void {
  forgetters.add(forget);
}

function userOf(session: Session | undefined): User | null {
  return session?.state === "signedIn" ? session.user : null;
}

/** Follows the session once for the whole app, so that no two screens disagree about it. */
export function SessionProvider({ children }: { children: ReactNode }): ReactNode {
  const session = useStream("account.session", null);
  const userId = userOf(session.data)?.id;
  useEffect(() => {
    if (userId === undefined) return undefined;
    return () => {
      for (const forget of forgetters) forget();
    };
  }, [userId]);
  return <SessionContext value={session}>{children}</SessionContext>;
}

/** `data` is undefined until the host has said whether anyone is signed in. */
export function useSession(): StreamState<Session> {
  const session = use(SessionContext);
  if (!session) throw new Error("useSession needs a SessionProvider");
  return session;
}

export function useUser(): User | null {
  return userOf(use(SessionContext)?.data);
}
