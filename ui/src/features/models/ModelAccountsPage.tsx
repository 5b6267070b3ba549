import { Cpu, FolderPlus, Plus } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { Button, EmptyState, LoadFailed, Loading, Page, Section } from "../../design";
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

type AccountsProps = ModelAccountsPageProps & {
  /** As one part of 模型与服务, which shows the server's models and the vault's state itself. */
  inSettings?: boolean;
};

function Accounts({ inSettings = false, onCreateProject }: AccountsProps): ReactNode {
  const accounts = useModelAccounts();
  const presets = usePresets();
  const [adding, setAdding] = useState<{ open: boolean; startWith?: Provider }>({ open: false });
  const Frame = inSettings ? Section : Page;
  const shown = accounts.data?.filter(({ provider }) => !inSettings || provider !== "school");
  const empty = !inSettings && shown?.length === 0;
  const offersProject = onCreateProject && accounts.data && !empty;
  const mainAction = useRef<HTMLButtonElement>(null);

  const addButton = (
    <Button
      ref={offersProject ? undefined : mainAction}
      variant={offersProject || inSettings ? "secondary" : "primary"}
      icon={Plus}
      onClick={() => setAdding({ open: true })}
    >
      添加模型账号
    </Button>
  );

  return (
    <Frame
      title="模型账号"
      description={
        inSettings
          ? "Makelore Code 自己的模型账号：只存在这台电脑上，只给你用，不计设计点。"
          : "这里的模型，你的所有项目都能使用。"
      }
      action={accounts.data && !empty && addButton}
    >
      <div className="flex flex-col gap-5">
        {accounts.error && <LoadFailed error={accounts.error} onRetry={accounts.retry} />}
        {presets.error && <LoadFailed error={presets.error} onRetry={presets.refetch} />}
        {!accounts.data && !accounts.error && <Loading />}
        {!inSettings && <VaultNotice />}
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
            {shown?.map((account) => {
              if (account.provider === "school")
                return <AccountCard key={account.id} account={account} />;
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
    </Frame>
  );
}

/** The user's model accounts as a page of their own. */
export function ModelAccountsPage(props: ModelAccountsPageProps): ReactNode {
  return <Accounts {...props} />;
}

/** The same, as one part of a longer page. */
export function ModelAccountsSection(): ReactNode {
  return <Accounts inSettings />;
}
