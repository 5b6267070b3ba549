import { useQuery } from "@tanstack/react-query";
import { LogIn, Settings } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { useLocation } from "wouter";
import { Button, LoadFailed, Logo, Notice, Spinner } from "../../design";
import { call } from "../../host";
import { useAccountKey, useSession, useUser } from "../account";
import { useDisplayName, useProfile } from "../profile";
import { AccountArea, closedBecause, moduleIds, useAppInfo } from "../shell";
import { ModuleCard } from "./ModuleCard";

function AccountCorner(): ReactNode {
  const [, navigate] = useLocation();
  const { data: session, error } = useSession();
  if (session?.state === "signedIn") return <AccountArea />;
  return (
    <div className="flex h-10 items-center gap-1 pl-1.5">
      {session?.state === "signedOut" && (
        <>
          <Button icon={LogIn} onClick={() => navigate("/login")}>
            登录
          </Button>
          <Button variant="ghost" icon={Settings} onClick={() => navigate("/settings")}>
            设置
          </Button>
        </>
      )}
      {session?.state === "starting" && !error && (
        <p
          role="status"
          className="flex animate-appear-late items-center gap-2 text-ink-muted text-sm"
        >
          <Spinner />
          正在恢复登录
        </p>
      )}
    </div>
  );
}

function Greeting(): ReactNode {
  const name = useDisplayName();
  const { data, error } = useProfile();
  // Waiting for the profile keeps the user name from flashing up before the real one.
  return data || error ? `${name}，今天想创造点什么？` : "和 AI 一起，把想法做成作品";
}

function SafeModeNotice(): ReactNode {
  const [, navigate] = useLocation();
  const { data } = useQuery({
    queryKey: ["app.rendering"],
    queryFn: () => call("app.rendering", null),
  });
  if (data?.reason !== "failedStarts") return null;
  return (
    <Notice
      tone="warning"
      className="max-w-2xl"
      action={
        <Button size="sm" onClick={() => navigate("/settings/performance")}>
          查看设置
        </Button>
      }
    >
      前两次没能正常启动，已改用安全模式，画面可能会慢一些。
    </Notice>
  );
}

export function LauncherPage(): ReactNode {
  const session = useSession();
  const user = useUser();
  const info = useAppInfo();
  const error = session.error ?? info.error;
  const account = useAccountKey();

  useEffect(() => {
    // The cards show switches that may have changed. The session reports a failure, as being offline.
    if (account !== null) call("account.check", null).catch(() => {});
  }, [account]);

  function retry(): void {
    session.retry();
    info.refetch();
  }

  return (
    <div className="flex h-full flex-col overflow-y-auto bg-surface">
      <header className="flex h-16 shrink-0 select-none items-center justify-between gap-6 px-4">
        <div className="flex items-center gap-2.5 font-semibold text-lg tracking-tight">
          <Logo className="size-7" />
          Makelore
        </div>
        <SafeModeNotice />
      </header>
      <main className="m-auto w-full max-w-272 px-8 2xl:max-w-7xl">
        <div className="select-none text-center">
          {/* The indent balances the empty half of the closing full stop. */}
          <h1 className="indent-[0.6em] font-semibold text-[2.75rem] leading-tight tracking-wide 2xl:text-6xl">
            一念成<span className="text-spark">光</span>，万物可创。
          </h1>
          <p className="mt-3 truncate text-ink-muted text-lg">
            <Greeting />
          </p>
        </div>
        {error && <LoadFailed error={error} onRetry={retry} className="mx-auto mt-6 max-w-xl" />}
        <ul aria-label="模块" className="mt-10 grid select-none gap-5 min-[56rem]:grid-cols-2">
          {moduleIds.map((module) => (
            <li key={module}>
              <ModuleCard
                module={module}
                access={info.data ? (closedBecause(module, info.data, user) ?? "open") : "unknown"}
              />
            </li>
          ))}
        </ul>
      </main>
      {/* One row of a fixed height, so that going offline does not move the cards. */}
      <footer className="grid h-14 shrink-0 grid-cols-[fit-content(16rem)_auto] justify-start items-center gap-2 px-2">
        <AccountCorner />
        {session.data?.state === "signedOut" && session.data.notice && (
          <p role="status" className="text-ink-muted text-sm">
            {session.data.notice}
          </p>
        )}
      </footer>
    </div>
  );
}
