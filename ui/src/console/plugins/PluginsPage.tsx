import { useQuery } from "@tanstack/react-query";
import { Upload } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, CopyButton, Loaded, Page, Section } from "../../design";
import { pluginsApi } from "../client";
import { ReleaseDialog } from "./ReleaseDialog";
import { ReleaseTable } from "./ReleaseTable";
import { UploadDialog } from "./UploadDialog";

function PublicKey({ hex }: { hex: string }): ReactNode {
  return (
    <Section
      title="服务器的公钥"
      description="Makelore 用它确认插件出自这台服务器。有人被提示公钥变了，就请他核对：新的公钥和这里完全一样，才可以信任。它不是密码，可以公开。"
    >
      <div className="flex w-fit max-w-full items-center gap-3 rounded-lg border bg-surface py-1.5 pr-1.5 pl-3.5">
        <output aria-label="签名公钥" className="select-all font-mono text-sm">
          {hex.match(/.{8}/g)?.join(" ")}
        </output>
        <CopyButton text={hex} label="复制公钥" />
      </div>
    </Section>
  );
}

export function PluginsPage(): ReactNode {
  const shelf = useQuery({ queryKey: ["plugins"], queryFn: pluginsApi.shelf });
  const [uploading, setUploading] = useState(false);
  const [openId, setOpenId] = useState<string | null>(null);
  const opened = shelf.data?.plugins
    .flatMap((plugin) => plugin.releases.map((record) => ({ plugin, record })))
    .find(({ record }) => record.release.id === openId);

  return (
    <Page
      wide
      title="插件"
      description="插件给智能体添加技能。发布后，全校都能在 Makelore 的“插件”页免费获取。"
      action={
        <Button variant="primary" icon={Upload} onClick={() => setUploading(true)}>
          上传插件
        </Button>
      }
    >
      <Loaded query={shelf}>
        {({ plugins, publicKey }) => (
          // Never empty: the starter plugins can be withdrawn, but not deleted.
          <>
            <ReleaseTable plugins={plugins} onOpen={setOpenId} />
            <PublicKey hex={publicKey} />
          </>
        )}
      </Loaded>
      {uploading && (
        <UploadDialog
          onUploaded={({ release }) => {
            setUploading(false);
            setOpenId(release.id);
          }}
          onClose={() => setUploading(false)}
        />
      )}
      {opened && !uploading && <ReleaseDialog {...opened} onClose={() => setOpenId(null)} />}
    </Page>
  );
}
