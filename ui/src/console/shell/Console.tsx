import { MutationCache, QueryClient, QueryClientProvider, useQuery } from "@tanstack/react-query";
import { GraduationCap } from "lucide-react";
import { type ReactNode, useState, useSyncExternalStore } from "react";
import { Router } from "wouter";
import { useHashLocation } from "wouter/use-hash-location";
import { Button, EmptyState, Toaster } from "../../design";
import type { HostError } from "../../host";
import { api, client } from "../client";
import { Shell } from "./Shell";
import { SignIn } from "./SignIn";
import { SchoolProvider, Starting } from "./school";

function createQueries(): QueryClient {
  const queries: QueryClient = new QueryClient({
    defaultOptions: {
      // A classroom's network can be "offline" to the browser, and still reach its server.
      queries: { networkMode: "always", retry: false },
      mutations: { networkMode: "always", gcTime: 0 },
    },
    // Nearly every change shows on several pages, and only what is on screen is fetched again.
    mutationCache: new MutationCache({ onSuccess: () => void queries.invalidateQueries() }),
  });
  return queries;
}

function SignedIn(): ReactNode {
  const query = useQuery({ queryKey: ["me"], queryFn: api.me });
  const me = query.data;
  if (!me) return <Starting queries={[query]} />;
  if (!me.permissions.includes("class.manage")) {
    return (
      <main className="h-full bg-surface">
        <EmptyState
          className="h-full"
          icon={GraduationCap}
          title="管理台是给老师和管理员用的"
          description={`“${me.username}”是学生账号。请打开电脑上的 Makelore，用同样的用户名和密码登录。`}
          action={<Button onClick={() => client.signOut()}>换一个账号</Button>}
        />
      </main>
    );
  }
  return (
    <SchoolProvider me={me}>
      <Shell />
    </SchoolProvider>
  );
}

/** Mounted anew for each sign-in, so that nothing of one user's is left for the next. */
function Session({ children }: { children: ReactNode }): ReactNode {
  const [queries] = useState(createQueries);
  return (
    <QueryClientProvider client={queries}>
      <Toaster />
      {children}
    </QueryClientProvider>
  );
}

export function Console({ ticketError }: { ticketError: HostError | null }): ReactNode {
  const sessionId = useSyncExternalStore(client.subscribe, client.sessionId);
  const [refusal, setRefusal] = useState(ticketError);
  if (sessionId && refusal) setRefusal(null);
  return (
    <Router hook={useHashLocation}>
      <Session key={sessionId}>{sessionId ? <SignedIn /> : <SignIn refusal={refusal} />}</Session>
    </Router>
  );
}
