import type { ReactNode } from "react";
import {
  Button,
  Checkbox,
  DialogBody,
  ErrorNotice,
  Field,
  formatWhen,
  Notice,
  SecretInput,
} from "../../../design";
import type { Commands, HostError } from "../../../host";
import { VaultNotice } from "../../models";

type Backup = Commands["backup.inspect"]["result"];
type Unlock = { passphrase: string; forgotten: boolean };

const PROJECTS_NAMED = 5;

function Summary({ createdAt, version, username, whole, projects }: Backup): ReactNode {
  const more = projects.length > PROJECTS_NAMED ? ` 等 ${projects.length} 个` : "";
  const facts = {
    来源: `${username}，${formatWhen(createdAt)}，Makelore ${version}`,
    内容: whole ? "本机的所有账号和设置" : "这一个账号的数据",
    项目: projects.slice(0, PROJECTS_NAMED).join("、") + more || "不含项目文件夹和对话",
  };
  return (
    <dl className="flex flex-col gap-1 rounded-lg border bg-surface p-3 text-sm">
      {Object.entries(facts).map(([name, value]) => (
        <div key={name} className="flex gap-4">
          <dt className="shrink-0 text-ink-muted">{name}</dt>
          <dd className="wrap-anywhere">{value}</dd>
        </div>
      ))}
    </dl>
  );
}

type RestoreFormProps = {
  backup: Backup;
  unlock: Unlock;
  /** How the last attempt failed. */
  error: HostError | null;
  /** Also clears `error`. */
  onEdit: (unlock: Unlock) => void;
  onBack: () => void;
  onRestore: (passphrase: string | null) => void;
};

/** Shows what a backup holds and what it replaces, and asks for its passphrase. */
export function RestoreForm({
  backup,
  unlock,
  error,
  onEdit,
  onBack,
  onRestore,
}: RestoreFormProps): ReactNode {
  const { passphrase, forgotten } = unlock;
  const wrong = error?.code === "wrongCredentials";
  return (
    <DialogBody
      onSubmit={() => onRestore(forgotten ? null : passphrase)}
      footer={
        <>
          <Button onClick={onBack}>换一个文件</Button>
          <Button type="submit" variant="primary" disabled={!forgotten && !passphrase}>
            {forgotten ? "恢复，不含密钥" : "恢复"}
          </Button>
        </>
      }
    >
      <div className="flex flex-col gap-4">
        <Summary {...backup} />
        <Notice tone="warning">
          {backup.whole
            ? "本机的所有账号和设置都会换成备份里的，之后要用备份时的用户名和密码登录。"
            : "你现在的模型账号、项目列表和草稿会被替换。"}
          被替换的数据会留在数据文件夹里；已有的项目文件夹不会被覆盖。
        </Notice>
        <Field label="备份口令" error={wrong ? error.message : null}>
          <SecretInput
            autoFocus
            disabled={forgotten}
            value={passphrase}
            onValueChange={(next) => onEdit({ ...unlock, passphrase: next })}
          />
        </Field>
        <Checkbox
          checked={forgotten}
          onCheckedChange={(next) => onEdit({ ...unlock, forgotten: next })}
          className="text-sm"
        >
          我忘了口令：只恢复其余内容，密钥之后重新输入
        </Checkbox>
        {error && !wrong && <ErrorNotice error={error} />}
        {error?.code === "vaultLocked" && <VaultNotice onRemedied={() => onEdit(unlock)} />}
      </div>
    </DialogBody>
  );
}
