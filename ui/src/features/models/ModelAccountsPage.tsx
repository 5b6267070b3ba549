import { Cpu, FolderPlus, Plus } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { Button, EmptyState, LoadFailed, Loading } from "../../design";
import type { Provider } from "../../host";
import { AccountCard } from "./AccountCard";
import { AddModelAccountDialog } from "./AddModelAccountDialog";
import { useModelAccounts, usePresets } from "./queries";
import { StarterCards } from "./StarterCards";
import { VaultNotice } from "./VaultNotice";

type ModelAccountsPageProps = {
  /** Given while there is no project, which makes one the next step. */
  onCreateProject?: () => void;
};

/** Fills the content area of a workspace, and scrolls by itself. */
export function ModelAccountsPage({ onCreateProject }: ModelAccountsPageProps): ReactNode {
  const accounts = useModelAccounts();
  const presets = usePresets();
  const [adding, setAdding] = useState<{ open: boolean; startWith?: Provider }>({ open: false });
  const empty = accounts.data?.length === 0;
  const offersProject = onCreateProject && accounts.data && !empty;
  const mainAction = useRef<HTMLButtonElement>(null);

  const addButton = (
    <Button
      ref={offersProject ? undefined : mainAction}
      variant={offersProject ? "secondary" : "primary"}
      icon={Plus}
      onClick={() => setAdding({ open: true })}
    >
      添加模型账号
    </Button>
  );

  return (
    <div className="h-full min-w-0 flex-1 overflow-y-auto">
      <div className="mx-auto flex max-w-3xl flex-col gap-5 px-6 py-10">
        <header className="flex items-center justify-between gap-4">
          <div>
            <h1 className="font-semibold text-xl">模型账号</h1>
            <p className="mt-1 text-ink-muted">在这里添加的模型，你的所有项目都能使用。</p>
          </div>
          {accounts.data && !empty && addButton}
        </header>
        {accounts.error && <LoadFailed error={accounts.error} onRetry={accounts.retry} />}
        {presets.error && <LoadFailed error={presets.error} onRetry={presets.refetch} />}
        {!accounts.data && !accounts.error && <Loading />}
        <VaultNotice />
        {empty ? (
          <>
            <EmptyState
              icon={Cpu}
              title="还没有模型账号"
              description="智能体靠大模型来思考。接入一个模型服务，就能开始对话。"
              action={addButton}
              className="rounded-xl border"
            />
            <StarterCards onPick={(startWith) => setAdding({ open: true, startWith })} />
          </>
        ) : (
          <ul className="flex flex-col gap-3">
            {accounts.data?.map((account) => {
              const preset = presets.data?.find(({ provider }) => provider === account.provider);
              return preset && <AccountCard key={account.id} account={account} preset={preset} />;
            })}
          </ul>
        )}
        {offersProject && (
          <EmptyState
            icon={FolderPlus}
            title="下一步：新建一个项目"
            description="智能体在项目里和你对话，把你的想法做出来。"
            className="rounded-xl bg-surface"
            action={
              <Button ref={mainAction} variant="primary" icon={Plus} onClick={onCreateProject}>
                新建项目
              </Button>
            }
          />
        )}
      </div>
      <AddModelAccountDialog
        {...adding}
        fallbackFocus={mainAction}
        onOpenChange={(open) => setAdding({ ...adding, open })}
      />
    </div>
  );
}
