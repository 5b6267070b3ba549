import { useMutation } from "@tanstack/react-query";
import { ExternalLink } from "lucide-react";
import type { ReactNode } from "react";
import { CopyButton, ErrorNotice, IconButton, QrCode, RowText, Switch } from "../../../../design";
import { call, type Publishing } from "../../../../host";
import { openUrl } from "../../../models";

const whoCanOpen: Record<Publishing["audience"], string> = {
  computer: "只有这台电脑能打开这个链接，而且 Makelore 要开着并已登录。",
  lan: "和这台电脑连着同一个网络的人都能打开，不用登录。Makelore 要开着并已登录。",
  school: "能连上学校服务器的人，拿到链接就能打开，不用登录。",
};

function Sharing({ audience, canShare }: Publishing): ReactNode {
  const share = useMutation({ mutationFn: (on: boolean) => call("publish.share", { on }) });
  if (!canShare) {
    return <p className="text-ink-muted text-sm">局域网分享由这台电脑的管理员开关。</p>;
  }
  return (
    <>
      <Switch
        checked={audience === "lan"}
        onCheckedChange={(on) => !share.isPending && share.mutate(on)}
      >
        <RowText
          label="在局域网里分享"
          description="同一个 Wi-Fi 里的手机和电脑，扫码或拿到链接就能打开这台电脑上已发布的作品。在公共网络里请关掉。"
        />
      </Switch>
      {share.error && <ErrorNotice error={share.error} />}
    </>
  );
}

export function Link({ link, state }: { link: string; state: Publishing }): ReactNode {
  const { audience } = state;
  return (
    <div className="flex items-start gap-5 p-4">
      <div className="flex min-w-0 flex-1 flex-col gap-3">
        <div>
          <div className="flex items-center rounded-lg border bg-surface py-1 pr-1 pl-3">
            <output
              aria-label="作品链接"
              className="wrap-anywhere min-w-0 flex-1 select-all text-sm"
            >
              {link}
            </output>
            <CopyButton text={link} label="复制链接" />
            <IconButton
              icon={ExternalLink}
              label="在浏览器中打开"
              size="sm"
              onClick={() => openUrl(link)}
            />
          </div>
          <p className="mt-1.5 text-ink-muted text-sm">{whoCanOpen[audience]}</p>
        </div>
        {audience !== "school" && <Sharing {...state} />}
      </div>
      {/* A phone that scanned a loopback address would look for the work on itself. */}
      {audience !== "computer" && <QrCode text={link} label="作品链接的二维码" />}
    </div>
  );
}
