import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Button, Checkbox, Dialog, ErrorNotice, Notice, toast } from "../../../design";
import { call } from "../../../host";

function Key({ label, value }: { label: string; value: string }): ReactNode {
  return (
    <div className="px-3 py-2">
      <dt className="text-ink-muted text-xs">{label}</dt>
      {/* Grouped as the console shows it. */}
      <dd className="font-mono text-sm">{value.match(/.{1,8}/g)?.join(" ")}</dd>
    </div>
  );
}

/** The server signs with another key than the one pinned for it. Key it by `offered`. */
export function ChangedKey({ pinned, offered }: { pinned: string; offered: string }): ReactNode {
  const [open, setOpen] = useState(false);
  const [compared, setCompared] = useState(false);
  const trust = useMutation({
    mutationFn: () => call("plugins.trustKey", { key: offered }),
    onSuccess: () => toast.success("已信任新公钥"),
  });

  function reset(): void {
    setCompared(false);
    trust.reset();
  }

  const review = (
    <Button size="sm" onClick={() => setOpen(true)}>
      核对公钥
    </Button>
  );
  const footer = (
    <>
      <Button onClick={() => setOpen(false)}>暂不信任</Button>
      <Button
        variant="danger"
        disabled={!compared}
        loading={trust.isPending}
        onClick={() => trust.mutate()}
      >
        信任新公钥
      </Button>
    </>
  );
  return (
    <>
      <Notice tone="danger" action={review}>
        <p className="font-medium">服务器的公钥变了</p>
        <p>在你核对之前，不会下载或更新任何官方插件。已经下载的照常可用。</p>
      </Notice>
      <Dialog
        size="lg"
        title="核对服务器的公钥"
        open={open}
        onOpenChange={setOpen}
        onClosed={reset}
        footer={footer}
      >
        <div className="flex flex-col gap-4">
          <p className="text-ink-soft">
            公钥用来证明插件确实来自你的学校。它变了，可能是管理员换了密钥，也可能是有人在冒充服务器。请管理员打开管理台的“插件”页，把“服务器的公钥”和下面的新公钥逐字对一遍。
          </p>
          <dl className="divide-y rounded-lg border bg-surface">
            <Key label="原来的公钥" value={pinned} />
            <Key label="新公钥" value={offered} />
          </dl>
          <Checkbox checked={compared} onCheckedChange={setCompared}>
            我已核对，新公钥和管理台显示的完全一致
          </Checkbox>
          {trust.error && <ErrorNotice error={trust.error} />}
        </div>
      </Dialog>
    </>
  );
}
