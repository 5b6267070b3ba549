import { useQuery } from "@tanstack/react-query";
import { ArrowLeft } from "lucide-react";
import type { ReactNode } from "react";
import { Redirect, useLocation } from "wouter";
import { Button, LoadFailed, Loading, Logo } from "../../design";
import { call } from "../../host";
import { LoginForm } from "./LoginForm";
import { useSession, useUser } from "./session";

function Content(): ReactNode {
  const session = useSession();
  const server = useQuery({
    queryKey: ["account.server"],
    queryFn: () => call("account.server", null),
    // A remembered answer would offer the first account again after it was made.
    gcTime: 0,
  });

  if (session.error) return <LoadFailed error={session.error} onRetry={session.retry} />;
  if (server.data) {
    return <LoginForm first={server.data.needsFirstAccount} onOutdated={server.refetch} />;
  }
  if (server.error) return <LoadFailed error={server.error} onRetry={server.refetch} />;
  return <Loading label="正在连接 Works Square" />;
}

export function LoginPage(): ReactNode {
  const [, navigate] = useLocation();
  if (useUser()) return <Redirect to="/" replace />;
  return (
    <div className="flex h-full flex-col overflow-y-auto bg-surface">
      <header className="flex h-14 shrink-0 items-center px-4">
        <Button variant="ghost" icon={ArrowLeft} onClick={() => navigate("/")}>
          返回首页
        </Button>
      </header>
      {/* Anchored to the top, so that an error does not move the fields. */}
      <main className="mx-auto w-full max-w-md px-4 pt-[max(0px,50vh-22rem)] pb-6">
        <div className="rounded-2xl border bg-canvas p-8 shadow-raised">
          <Logo className="mx-auto mb-4 size-10" />
          <Content />
        </div>
      </main>
    </div>
  );
}
