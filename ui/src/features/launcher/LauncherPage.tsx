import { LogIn, Settings } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { useLocation } from "wouter";
import { Button, LoadFailed, Notice, Spinner } from "../../design";
import { call, type Module } from "../../host";
import { useAccountKey, useSession, useUser } from "../account";
import { useDisplayName, useProfile } from "../profile";
import { AccountArea, isClosed, useAppInfo, useRendering } from "../shell";
import { UpdateHint } from "../update";
import { Frame, MOTTO } from "./Frame";
import type { Access } from "./ModuleCard";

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
  return data || error ? `${name}，今天想创造点什么？` : MOTTO;
}

function SafeModeNotice(): ReactNode {
  const [, navigate] = useLocation();
  if (useRendering()?.reason !== "failedStarts") return null;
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

  function accessOf(module: Module): Access {
    if (isClosed(module, user)) return "closed";
    return info.error ? "unreachable" : "open";
  }

  return (
    <Frame
      notice={
        <>
          <SafeModeNotice />
          <UpdateHint />
        </>
      }
      greeting={<Greeting />}
      problem={
        error && <LoadFailed error={error} onRetry={retry} className="mx-auto mt-6 max-w-xl" />
      }
      accessOf={accessOf}
    >
      <AccountCorner />
      {session.data?.state === "signedOut" && session.data.notice && (
        <p role="status" className="text-ink-muted text-sm">
          {session.data.notice}
        </p>
      )}
    </Frame>
  );
}
