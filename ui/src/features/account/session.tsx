import { createContext, type ReactNode, use } from "react";
import { type Session, type StreamState, type User, useStream } from "../../host";

const SessionContext = createContext<StreamState<Session> | null>(null);

/** Follows the session once for the whole app, so that no two screens disagree about it. */
export function SessionProvider({ children }: { children: ReactNode }): ReactNode {
  return <SessionContext value={useStream("account.session", null)}>{children}</SessionContext>;
}

/** `data` is undefined until the host has said whether anyone is signed in. */
export function useSession(): StreamState<Session> {
  const session = use(SessionContext);
  if (!session) throw new Error("useSession needs a SessionProvider");
  return session;
}

export function useUser(): User | null {
  const session = use(SessionContext)?.data;
  return session?.state === "signedIn" ? session.user : null;
}
