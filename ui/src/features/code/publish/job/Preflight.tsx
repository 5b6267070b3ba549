import { Monitor, Smartphone } from "lucide-react";
import type { ReactNode } from "react";
import { download, type PreflightView, type ReleaseJob } from "../../../../host";
import { LazyPicture } from "../../../pictures";

const devices = {
  desktop: { name: "电脑", icon: Monitor, shape: "aspect-video" },
  phone: { name: "手机", icon: Smartphone, shape: "aspect-39/84" },
};

/** Each finding once, with the devices that it was seen on. */
function merged(views: PreflightView[]): [string, string][] {
  const texts = new Set(views.flatMap(({ findings }) => findings.map(({ text }) => text)));
  return [...texts].map((text) => [
    text,
    views
      .filter(({ findings }) => findings.some((finding) => finding.text === text))
      .map(({ device }) => devices[device].name)
      .join("和"),
  ]);
}

export function Preflight({ projectId, job }: { projectId: string; job: ReleaseJob }): ReactNode {
  if (job.preflight.length === 0) return null;
  const findings = merged(job.preflight);
  return (
    <section aria-label="预检" className="flex flex-wrap items-start gap-3">
      {job.preflight
        .filter(({ hasScreenshot }) => hasScreenshot)
        .map(({ device }) => {
          const { name, icon: Icon, shape } = devices[device];
          const source = {
            key: ["publish.screenshot", job.id, device],
            mime: "image/png",
            read: () => download("publish.screenshot", { projectId, device }),
            small: false,
          };
          return (
            <figure key={device} className="shrink-0">
              <div className={`h-36 overflow-hidden rounded-lg border ${shape}`}>
                <LazyPicture source={source} />
              </div>
              <figcaption className="mt-1 flex items-center justify-center gap-1 text-ink-muted text-xs">
                <Icon />
                {name}
              </figcaption>
            </figure>
          );
        })}
      {findings.length === 0 ? (
        <p className="min-w-56 flex-1 pl-1 text-ink-soft text-sm">
          预检试着打开了作品，没有发现问题。
        </p>
      ) : (
        <ul
          // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and must by keyboard too.
          tabIndex={0}
          aria-label="发现的问题"
          className="flex max-h-40 min-w-56 flex-1 flex-col gap-2 overflow-y-auto pl-1 text-sm"
        >
          {findings.map(([text, where]) => (
            <li key={text} className="wrap-anywhere whitespace-pre-line">
              <span className="block text-ink-muted text-xs">在{where}上</span>
              {text}
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}
