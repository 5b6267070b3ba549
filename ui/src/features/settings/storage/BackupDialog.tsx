import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import {
  Button,
  Checkbox,
  DialogBody,
  DialogFrame,
  ErrorNotice,
  Field,
  Finished,
  Notice,
  type Problems,
  RowText,
  Running,
  SecretInput,
  TextInput,
  useFields,
} from "../../../design";
import { call, useJob } from "../../../host";
import { useAppInfo } from "../../shell";
import { datedName } from "../datedName";

const MIN_PASSPHRASE = 8;

type Draft = { path: string; passphrase: string; repeated: string };

function problemsOf({ path, passphrase, repeated }: Draft, typesPath: boolean): Problems<Draft> {
  if ([...passphrase].length < MIN_PASSPHRASE)
    return { passphrase: `至少需要 ${MIN_PASSPHRASE} 个字符。` };
  if (repeated !== passphrase) return { repeated: "两次输入的口令不一样。" };
  return typesPath && !path.trim() ? { path: "请填写备份文件的完整路径。" } : {};
}

export function BackupDialog({
  scope,
  onClosed,
}: {
  scope: string;
  onClosed: () => void;
}): ReactNode {
  const typesPath = !useAppInfo().data?.dialogs;
  const [open, setOpen] = useState(true);
  const [projects, setProjects] = useState(true);
  const { values, problems, bind, check } = useFields(
    { path: "", passphrase: "", repeated: "" },
    (draft) => problemsOf(draft, typesPath),
  );
  const { state, start, reset } = useJob("backup.create");

  const placing = useMutation({
    mutationFn: async () =>
      typesPath ? values.path.trim() : call("app.pickSavePath", { name: datedName("备份") }),
  });

  function submit(): void {
    if (!check() || placing.isPending) return;
    placing.mutate(undefined, {
      onSuccess: (path) =>
        path !== null && start({ path, passphrase: values.passphrase, projects }),
    });
  }

  function step(): ReactNode {
    if (state.phase === "running") return <Running {...state} label="正在备份" onCancel={reset} />;
    if (state.phase === "done") {
      return (
        <Finished
          notes={state.notes}
          footer={
            <Button variant="primary" autoFocus onClick={() => setOpen(false)}>
              完成
            </Button>
          }
        >
          <p>备份好了。请记住口令，并把文件另存到 U 盘等别的地方。</p>
          <p className="mt-0.5 text-ink-muted text-xs">{placing.data}</p>
        </Finished>
      );
    }
    const error = placing.error ?? state.error;
    return (
      <DialogBody
        onSubmit={submit}
        footer={
          <>
            <Button onClick={() => setOpen(false)}>取消</Button>
            <Button type="submit" variant="primary" loading={placing.isPending}>
              {typesPath ? "开始备份" : "选择位置并备份"}
            </Button>
          </>
        }
      >
        <div className="flex flex-col gap-4">
          <div className="grid grid-cols-2 gap-4">
            <Field
              label="备份口令"
              hint={`至少 ${MIN_PASSPHRASE} 个字符，忘了无法找回。`}
              error={problems.passphrase}
            >
              <SecretInput autoFocus {...bind("passphrase")} />
            </Field>
            <Field label="再输一次" error={problems.repeated}>
              <SecretInput {...bind("repeated")} />
            </Field>
          </div>
          <Notice tone="warning">
            口令只保护 API
            密钥等机密。其余内容（包括对话和项目文件）没有加密，拿到文件的人都能看到，请妥善保管。
          </Notice>
          <Checkbox checked={projects} onCheckedChange={setProjects}>
            <RowText
              label="包含项目文件夹"
              description="对话保存在项目里，不勾选就不会备份对话。能重新安装的依赖不会备份。"
            />
          </Checkbox>
          {typesPath && (
            <Field
              label="保存到"
              hint="填写完整路径，包括文件名，以 .zip 结尾。"
              error={problems.path}
            >
              <TextInput {...bind("path")} />
            </Field>
          )}
          {error && <ErrorNotice error={error} />}
        </div>
      </DialogBody>
    );
  }

  return (
    <DialogFrame
      holdsForm
      size="md"
      title="创建备份"
      description={scope}
      open={open}
      onOpenChange={state.phase === "running" ? undefined : setOpen}
      onClosed={onClosed}
    >
      {step()}
    </DialogFrame>
  );
}
