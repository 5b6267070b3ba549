import { useMutation } from "@tanstack/react-query";
import { Check, Download } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { Button, CopyButton, ErrorNotice } from "../../design";
import { holdUnsaved, type Recovery, saveFile } from "../../host";

function fileText({ username, recoveryCode }: Recovery): string {
  return [
    "Makelore 恢复码",
    "",
    `用户名：${username}`,
    `恢复码：${recoveryCode}`,
    "",
    "忘记密码时，在登录页点“忘记密码”，输入恢复码即可设置新密码。",
    "恢复码只能用一次。拿到它的人都能重设你的密码，请妥善保管。",
    "",
  ].join("\r\n");
}

/** Shows a recovery code for the only time, with the ways to keep it. */
export function RecoveryCode(recovery: Recovery): ReactNode {
  const save = useMutation({
    mutationFn: () => saveFile("Makelore 恢复码.txt", new Blob([fileText(recovery)])),
  });
  useEffect(() => (save.data ? undefined : holdUnsaved("恢复码")), [save.data]);
  return (
    <div className="flex flex-col gap-3">
      <div className="flex items-center gap-2 rounded-xl border bg-surface py-3 pr-2 pl-4">
        <output
          aria-label="恢复码"
          className="wrap-anywhere min-w-0 flex-1 select-all text-center font-medium font-mono text-lg"
        >
          {recovery.recoveryCode}
        </output>
        <CopyButton text={recovery.recoveryCode} label="复制恢复码" />
      </div>
      <Button
        icon={save.data ? Check : Download}
        loading={save.isPending}
        onClick={() => save.mutate()}
      >
        {save.data ? "已保存为文件" : "保存为文件"}
      </Button>
      {save.error && <ErrorNotice error={save.error} />}
      <p className="text-ink-muted text-sm">
        它只显示这一次。请抄在纸上，或存到这台电脑以外的地方：拿到它的人都能重设你的密码。
      </p>
    </div>
  );
}
