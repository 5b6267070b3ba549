import type { ReactNode } from "react";
import { CopyButton, formatSize, formatWhen, keyboardScroll, Notice, QrCode } from "../../design";
import { VersionBadge, workKindNames } from "../../review";
import type { Work, WorkVersion } from "../contract";
import { isLocalOnly } from "../overview/address";
import { Cover } from "./Cover";
import { NewTabLink } from "./NewTabLink";

/** It appears on approval, when the versions below may have been scrolled to. */
function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest" });
}

function Link({ url, number }: { url: string; number: number }): ReactNode {
  return (
    <section ref={reveal} aria-label="作品的链接" className="flex flex-col gap-2">
      <div className="flex items-center gap-3">
        <QrCode text={url} label="链接的二维码" />
        <div className="flex flex-col items-start gap-1">
          <h3 className="font-medium">第 {number} 版在线</h3>
          <p className="text-ink-muted text-xs">能连上这台服务器的人，扫码就能打开。</p>
          <div className="flex items-center gap-1">
            <NewTabLink url={url}>打开链接</NewTabLink>
            <CopyButton text={url} label="复制链接" />
          </div>
        </div>
      </div>
      <p className="select-all break-all text-ink-muted text-xs">{url}</p>
      {isLocalOnly(new URL(url)) && (
        <Notice tone="warning">
          这个地址只在这台电脑上有效。要发给别人，请用服务器的局域网地址打开管理台。
        </Notice>
      )}
    </section>
  );
}

type DetailsProps = {
  work: Work;
  chosen: WorkVersion | undefined;
  onChoose: (number: number) => void;
};

export function Details({ work, chosen, onChoose }: DetailsProps): ReactNode {
  const { link, liveVersion, takenDown } = work;
  return (
    <aside
      ref={keyboardScroll}
      aria-label="作品资料"
      className="flex w-80 shrink-0 flex-col gap-4 overflow-y-auto -outline-offset-2 border-l p-4 text-sm"
    >
      {link && liveVersion !== null && <Link url={link} number={liveVersion} />}
      {takenDown && (
        <Notice tone="warning" className="whitespace-pre-line">
          已撤下：{takenDown}
        </Notice>
      )}
      <div className="flex flex-col gap-2">
        <Cover workId={work.id} className="h-36 rounded-lg [&>img]:object-contain" />
        <p className="wrap-anywhere font-medium">
          {work.authorName}的{workKindNames[work.kind]}
        </p>
        <p className="wrap-anywhere whitespace-pre-line text-ink-soft">{work.summary}</p>
      </div>
      <ul aria-label="版本" className="-mx-2">
        {work.versions.map((version) => (
          <li key={version.number}>
            <button
              type="button"
              aria-current={version === chosen}
              onClick={() => onChoose(version.number)}
              className="flex w-full flex-col gap-0.5 rounded-lg px-2 py-1.5 text-left -outline-offset-2 hover:bg-hover aria-[current=true]:bg-selected"
            >
              <span className="flex items-center gap-2 font-medium">
                第 {version.number} 版<VersionBadge work={work} version={version} />
              </span>
              <span className="wrap-anywhere text-ink-muted text-xs">
                {formatWhen(version.submittedAt * 1000)} · {formatSize(version.bytes)}
                {version.reviewedBy && ` · ${version.reviewedBy} 审核`}
              </span>
              {version.reason && (
                <span className="wrap-anywhere whitespace-pre-line text-ink-soft text-xs">
                  {version.reason}
                </span>
              )}
            </button>
          </li>
        ))}
      </ul>
    </aside>
  );
}
