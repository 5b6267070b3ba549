import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Button, ErrorNotice, Notice, toast } from "../../design";
import { call } from "../../host";

const queryKey = ["app.vault"];

type VaultNoticeProps = { className?: string; onRemedied?: () => void };

/** Warns when keys would not survive a restart, and offers the remedy. Otherwise shows nothing. */
export function VaultNotice({ className, onRemedied }: VaultNoticeProps): ReactNode {
  const queries = useQueryClient();
  const storage = useQuery({ queryKey, queryFn: () => call("app.vault", null) });
  const switching = useMutation({
    mutationFn: () => call("app.useKeyFile", null),
    onSuccess(next) {
      queries.setQueryData(queryKey, next);
      toast.success("已改用密钥文件，密钥不会再因退出而丢失。");
      onRemedied?.();
    },
  });

  if (storage.data !== "memory") return null;
  return (
    <div className={className}>
      <Notice
        tone="warning"
        action={
          <Button size="sm" loading={switching.isPending} onClick={() => switching.mutate()}>
            改用密钥文件
          </Button>
        }
      >
        <p>系统钥匙串不可用，退出 Makelore 后密钥会被忘记。</p>
        <p className="mt-0.5 text-ink-muted text-xs">
          密钥文件能记住它，但能登录这个系统账户的人也能读到，公用电脑上不建议使用。
        </p>
      </Notice>
      {switching.error && <ErrorNotice error={switching.error} className="mt-2" />}
    </div>
  );
}
