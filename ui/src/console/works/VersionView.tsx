import { useQuery } from "@tanstack/react-query";
import { CodeXml, Monitor, Play, Smartphone, Unplug } from "lucide-react";
import { type ReactNode, useState } from "react";
import { EmptyState, Loaded, Segmented } from "../../design";
import { BuildFiles, SourceBrowser } from "../../review";
import { worksApi } from "../client";
import type { WorkVersion } from "../contract";
import { NewTabLink } from "./NewTabLink";

const VIEWS = [
  { value: "play", label: "试玩", icon: Play },
  { value: "source", label: "源代码", icon: CodeXml },
] as const;

const DEVICES = [
  { value: "desktop", label: "电脑", icon: Monitor },
  { value: "phone", label: "手机", icon: Smartphone },
] as const;

type Device = (typeof DEVICES)[number]["value"];

function Running({ latest, device }: { latest: string | null; device: Device }): ReactNode {
  // Loading it anew after a verdict would take the keyboard away from the reviewer.
  const [url] = useState(latest);
  // A browser would leave the frame blank, and not say why.
  const isMixed = location.protocol === "https:" && url?.startsWith("http:");
  if (!url || isMixed) {
    return (
      <EmptyState
        icon={Unplug}
        title="作品没法在这里运行"
        description={
          url
            ? "管理台用的是 HTTPS，作品的地址还不是。请管理员按服务器指南设置 works_url。"
            : "服务器没有为作品开放端口。请管理员按服务器指南设置 works_listen。"
        }
        className="flex-1"
      />
    );
  }
  return (
    <div className="flex min-h-0 flex-1 flex-col items-center gap-2 bg-surface px-3 pt-3 pb-2">
      {/* The page at this address is the server's, on another origin, and sandboxes the work. */}
      <iframe
        title="运行中的作品"
        src={url}
        allow="autoplay; fullscreen"
        className={`min-h-0 flex-1 rounded-lg bg-canvas ring-1 ring-line-strong ${device === "phone" ? "w-97.5" : "w-full"}`}
      />
      <p className="text-ink-muted text-xs">
        先点一下作品，键盘才能操作它。如果打不开，请管理员确认防火墙放行了 {new URL(url).host}。
      </p>
    </div>
  );
}

type VersionViewProps = { workId: string; version: WorkVersion };

/** One version, running or as source. */
export function VersionView({ workId, version: { number, status } }: VersionViewProps): ReactNode {
  const [view, setView] = useState<"play" | "source">("play");
  const [device, setDevice] = useState<Device>("desktop");
  const query = useQuery({
    // A verdict ends the address at which it was running.
    queryKey: ["work", workId, number, status],
    queryFn: () => worksApi.inspect(workId, number),
    placeholderData: (earlier, query) => (query?.queryKey[2] === number ? earlier : undefined),
    // Its address lasts only an hour.
    gcTime: 0,
  });
  const url = query.data?.previewUrl;
  return (
    <div className="flex min-w-0 flex-1 flex-col">
      <div className="flex h-12 shrink-0 items-center gap-3 border-b px-6">
        <Segmented label="查看" options={VIEWS} value={view} onValueChange={setView} />
        <span className="flex-1 text-ink-muted text-sm">第 {number} 版</span>
        {url && view === "play" && (
          <Segmented
            label="宽度"
            size="sm"
            options={DEVICES}
            value={device}
            onValueChange={setDevice}
          />
        )}
        {url && <NewTabLink url={url}>在新标签页试玩</NewTabLink>}
      </div>
      <Loaded query={query}>
        {(review) =>
          view === "play" ? (
            <Running key={number} latest={review.previewUrl} device={device} />
          ) : (
            <SourceBrowser
              key={number}
              queryKey={["work-source", workId, number, review.comparedWith]}
              review={review}
              load={(path) => worksApi.source(workId, number, path)}
              className="flex-1"
            />
          )
        }
      </Loaded>
      {query.data && (
        <BuildFiles
          review={query.data}
          number={number}
          Link={NewTabLink}
          className="border-t px-6 py-2"
        />
      )}
    </div>
  );
}
