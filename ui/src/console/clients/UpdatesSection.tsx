import { useQuery } from "@tanstack/react-query";
import { Upload } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, Loaded, Section } from "../../design";
import { updatesApi } from "../client";
import type { AppRelease } from "../contract";
import { offeredTo, PLATFORMS } from "./platforms";
import { ReleaseTable } from "./ReleaseTable";
import { UploadDialog } from "./UploadDialog";

function Offers({ releases }: { releases: AppRelease[] }): ReactNode {
  return (
    <ul aria-label="各系统现在收到的版本" className="grid grid-cols-5 divide-x rounded-xl border">
      {Object.entries(PLATFORMS).map(([platform, { name }]) => {
        const version = offeredTo(platform, releases)?.version;
        return (
          <li key={platform} className="wrap-anywhere px-4 py-3">
            <p className="text-ink-muted text-xs">{name}</p>
            <p className={version ? "font-semibold" : "text-ink-muted"}>
              {version ?? "还没有发布"}
            </p>
          </li>
        );
      })}
    </ul>
  );
}

export function UpdatesSection(): ReactNode {
  const releases = useQuery({ queryKey: ["updates"], queryFn: updatesApi.list });
  const [uploading, setUploading] = useState(false);
  return (
    <Section
      title="版本更新"
      description="连着这台服务器的 Makelore 会自己来检查，收到的是它的系统已发布的最高版本。"
      action={
        <Button icon={Upload} onClick={() => setUploading(true)}>
          上传安装包
        </Button>
      }
    >
      <Loaded query={releases}>
        {(all) => (
          <>
            <Offers releases={all} />
            {all.length > 0 && <ReleaseTable releases={all} />}
          </>
        )}
      </Loaded>
      {uploading && <UploadDialog onClose={() => setUploading(false)} />}
    </Section>
  );
}
