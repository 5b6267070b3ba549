import { ChevronDown } from "lucide-react";
import type { ReactNode } from "react";
import { useLocation } from "wouter";
import { Avatar, Button, LoadFailed, Logo } from "../../design";
import { useSession, useUser } from "../account";
import { AccountMenu, closedBecause, moduleIds, useAppInfo } from "../shell";
import { ModuleCard } from "./ModuleCard";

function AccountCorner(): ReactNode {
  const [, navigate] = useLocation();
  const session = useSession().data;
  if (!session) return null;
  if (session.state === "signedOut") {
    return <Button onClick={() => navigate("/login")}>登录</Button>;
  }
  const { username } = session.user;
  return (
    <AccountMenu
      side="bottom"
      align="end"
      trigger={
        <Button variant="ghost" aria-label={`账号：${username}`} className="-mr-2">
          <Avatar name={username} size="sm" />
          <span className="max-w-40 truncate">{username}</span>
          <ChevronDown className="text-ink-faint" />
        </Button>
      }
    />
  );
}

export function LauncherPage(): ReactNode {
  const session = useSession();
  const user = useUser();
  const info = useAppInfo();
  const error = session.error ?? info.error;

  function retry(): void {
    session.retry();
    info.refetch();
  }

  return (
    <div className="flex h-full flex-col overflow-y-auto bg-surface">
      <header className="flex h-16 shrink-0 select-none items-center justify-between px-6">
        <div className="flex items-center gap-2.5 font-semibold text-lg tracking-tight">
          <Logo className="size-7" />
          Makelore
        </div>
        <AccountCorner />
      </header>
      <main className="m-auto w-full max-w-272 px-8 pb-14 2xl:max-w-7xl">
        <div className="select-none text-center">
          {/* The indent balances the empty half of the closing full stop. */}
          <h1 className="indent-[0.6em] font-semibold text-[2.75rem] leading-tight tracking-wide 2xl:text-6xl">
            一念成<span className="text-spark">光</span>，万物可创。
          </h1>
          <p className="mt-3 truncate text-ink-muted text-lg">
            {user ? `${user.username}，今天想创造点什么？` : "和 AI 一起，把想法做成作品"}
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
    </div>
  );
}
