import {
  type UseMutationResult,
  useMutation,
  useQuery,
  useQueryClient,
} from "@tanstack/react-query";
import { ArchiveRestore, ArrowLeft, Globe } from "lucide-react";
import type { ReactNode } from "react";
import { Redirect, useLocation } from "wouter";
import { Button, ErrorNotice, LoadFailed, Loading, Notice } from "../../design";
import { type Credentials, call, type HostError, type Recovery } from "../../host";
import { FirstAccountForm } from "./FirstAccountForm";
import { Heading } from "./Heading";
import { InsecureNotice } from "./InsecureNotice";
import { LoginTabs } from "./LoginTabs";
import { RecoveryCode } from "./RecoveryCode";
import { ServerChoice } from "./ServerChoice";
import { useSession } from "./session";

const queryKey = ["account.server"];

type SignInProps = {
  /** Why the last session ended by itself. */
  notice: string | null;
  creation: UseMutationResult<Recovery, HostError, Credentials>;
};

function SignIn({ notice, creation }: SignInProps): ReactNode {
  const queries = useQueryClient();
  const status = useQuery({
    queryKey,
    queryFn: () => call("account.server", null),
    // A remembered answer would offer the first account again after it was made.
    gcTime: 0,
  });
  const server = status.data;
  const problem = status.error ?? server?.problem;

  if (!server && !problem) return <Loading label="正在连接服务器" />;
  return (
    <>
      {server?.needsFirstAccount ? (
        <Heading title="创建第一个账号">它只保存在这台电脑上，是本机的管理员。</Heading>
      ) : (
        <Heading title="登录 Makelore" />
      )}
      <div className="flex flex-col gap-2">
        <ServerChoice
          server={server}
          onChosen={(chosen) => {
            // An answer about the last server may still be on its way.
            queries.cancelQueries({ queryKey });
            queries.setQueryData(queryKey, chosen);
          }}
        />
        {notice && <Notice>{notice}</Notice>}
        {server?.insecure && <InsecureNotice />}
        {problem && (
          <ErrorNotice
            error={problem}
            action={
              <Button size="sm" loading={status.isFetching} onClick={() => status.refetch()}>
                重试
              </Button>
            }
          />
        )}
      </div>
      {server?.needsFirstAccount && <FirstAccountForm server={server} request={creation} />}
      {/* Keyed, so that a password typed for one server is never sent to another. */}
      {server && !server.needsFirstAccount && <LoginTabs key={server.address} server={server} />}
    </>
  );
}

function Exits(): ReactNode {
  const [, navigate] = useLocation();
  return (
    <>
      <Button variant="ghost" icon={ArrowLeft} className="mr-auto" onClick={() => navigate("/")}>
        返回首页
      </Button>
      <Button variant="ghost" icon={Globe} onClick={() => navigate("/settings/network")}>
        网络设置
      </Button>
      <Button variant="ghost" icon={ArchiveRestore} onClick={() => navigate("/settings/storage")}>
        从备份恢复
      </Button>
    </>
  );
}

export default function LoginPage(): ReactNode {
  const { data: session, error, retry } = useSession();
  const queries = useQueryClient();
  const creation = useMutation({
    mutationFn: (first: Credentials) => call("account.createFirst", first),
    // Someone else may have made the first account meanwhile.
    onError: () => void queries.invalidateQueries({ queryKey }),
  });
  // Creating the account also signs in, and its code is shown only once.
  const held = creation.isPending || creation.isSuccess;
  if (session?.state === "signedIn" && !held) return <Redirect to="/" replace />;

  function content(): ReactNode {
    if (creation.data) {
      return (
        <>
          <Heading title="保存你的恢复码">账号建好了。万一忘记密码，只有它能帮你重设。</Heading>
          <RecoveryCode {...creation.data} />
          <Button variant="primary" size="lg" onClick={() => creation.reset()}>
            我已保存
          </Button>
        </>
      );
    }
    if (error) return <LoadFailed error={error} onRetry={retry} />;
    if (!session || session.state === "starting") return <Loading label="正在恢复登录" />;
    const notice = session.state === "signedOut" ? session.notice : null;
    return <SignIn notice={notice} creation={creation} />;
  }

  return (
    <div className="flex h-full flex-col overflow-y-auto bg-surface">
      <header className="flex h-14 shrink-0 items-center gap-1 px-4">{!held && <Exits />}</header>
      {/* Anchored to the top, so that an error does not move the fields. */}
      <main className="mx-auto w-full max-w-md px-4 pt-[max(0px,50vh-22rem)] pb-6">
        <div className="flex flex-col gap-4 rounded-2xl border bg-canvas p-7 shadow-raised">
          {content()}
        </div>
      </main>
    </div>
  );
}
