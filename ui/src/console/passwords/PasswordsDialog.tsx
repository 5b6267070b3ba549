import { useMutation } from "@tanstack/react-query";
import { Download } from "lucide-react";
import type { ReactNode } from "react";
import {
  Button,
  CopyButton,
  DialogBody,
  DialogFrame,
  ErrorNotice,
  Notice,
  Progress,
} from "../../design";
import { downloadInBrowser } from "../../download";
import { api } from "../client";
import type { FirstPassword } from "../contract";
import { actionsColumn, Cell, Table } from "../parts/Table";
import { useConfirm } from "../parts/useConfirm";
import { useSchool } from "../shell/school";
import { changeHandout, type Handout, useHandouts } from "./handout";

type StepProps = { handout: Handout; change: (change: Partial<Handout> | null) => void };

function Working({ handout: { task, done, total, state }, change }: StepProps): ReactNode {
  return (
    <DialogBody
      footer={
        <Button loading={state === "stopping"} onClick={() => change({ state: "stopping" })}>
          停止
        </Button>
      }
    >
      <Progress label={`正在${task}`} value={done / total} detail={`${done} / ${total} 人`} />
    </DialogBody>
  );
}

function sheetName([first, ...rest]: FirstPassword[]): string {
  const shared = rest.every(({ department }) => department === first?.department);
  const whose = rest.length === 0 ? first?.name || first?.username : shared && first?.department;
  return `${whose ? `${whose} ` : ""}初始密码.xlsx`;
}

/** The server lays out the sheet, and may be the very thing that has failed. */
function asText(accounts: FirstPassword[]): string {
  return accounts
    .map(({ department, name, username, password }) =>
      [department, name, username, password].join("\t"),
    )
    .join("\n");
}

function Passwords({ handout, change }: StepProps): ReactNode {
  const { accounts, done, total, error, kept } = handout;
  const [confirmation, ask] = useConfirm();
  const save = useMutation({
    mutationFn: async () =>
      downloadInBrowser(sheetName(accounts), await api.passwordSheet(accounts)),
    onSuccess: () => change({ kept: true }),
  });
  // One password is read out or copied, and is quickly made again.
  const mustKeep = accounts.length > 1 && !kept;
  const close = () => change(null);
  const askFirst = () =>
    ask({
      title: "还没有导出密码",
      description: `关闭后就再也看不到这 ${accounts.length} 个密码了，只能重置。`,
      confirmLabel: "仍然关闭",
      danger: true,
      onConfirm: close,
    });

  return (
    <DialogBody
      footer={
        <>
          {accounts.length > 0 && (
            <Button
              autoFocus
              variant={mustKeep ? "primary" : "secondary"}
              icon={Download}
              loading={save.isPending}
              onClick={() => save.mutate()}
            >
              导出表格
            </Button>
          )}
          <Button
            variant={mustKeep ? "secondary" : "primary"}
            onClick={mustKeep ? askFirst : close}
          >
            完成
          </Button>
        </>
      }
    >
      <div className="flex flex-col gap-3">
        {error && !save.error && <ErrorNotice error={error} />}
        {save.error && (
          <ErrorNotice
            error={save.error}
            action={
              <span className="flex items-center gap-1">
                也可以先复制下来
                <CopyButton label="复制全部" text={asText(accounts)} />
              </span>
            }
          />
        )}
        {done < total && (
          <Notice tone="warning">
            还有 {total - done} 人没有处理完。
            {error?.code === "unreachable" &&
              "断线时正在处理的人可能已经有了新密码，请在“成员”页为他们重置。"}
          </Notice>
        )}
        {accounts.length > 0 && (
          <Table
            label="初始密码"
            columns={[["班级"], ["姓名"], ["用户名"], ["初始密码"], actionsColumn]}
          >
            {accounts.map(({ department, name, username, password }) => (
              <tr key={username}>
                <Cell soft>{department || "—"}</Cell>
                <Cell>{name || "—"}</Cell>
                <Cell wrap className="font-mono text-sm">
                  {username}
                </Cell>
                <Cell wrap className="select-all font-mono text-sm">
                  {password}
                </Cell>
                <Cell>
                  <CopyButton
                    label="复制用户名和密码"
                    className="align-middle"
                    text={`用户名：${username}\n密码：${password}`}
                  />
                </Cell>
              </tr>
            ))}
          </Table>
        )}
      </div>
      {confirmation}
    </DialogBody>
  );
}

/** It cannot be dismissed: its own buttons are the only ways out. */
export function PasswordsDialog(): ReactNode {
  const { me } = useSchool();
  const handout = useHandouts((all) => all[me.id]);
  if (!handout) return null;
  const { task, state, accounts } = handout;
  const Step = state === "ended" ? Passwords : Working;
  const hasPasswords = state === "ended" && accounts.length > 0;
  return (
    <DialogFrame
      open
      holdsForm
      size="lg"
      title={
        hasPasswords ? `${accounts.length > 1 ? `${accounts.length} 个账号的` : ""}初始密码` : task
      }
      description={hasPasswords && "密码只显示这一次，请导出或抄下来交给本人。登录后可以自己修改。"}
    >
      <Step handout={handout} change={(change) => changeHandout(me.id, change)} />
    </DialogFrame>
  );
}
