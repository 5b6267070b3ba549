import { useMutation, useQueryClient } from "@tanstack/react-query";
import { Download as DownloadIcon } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { useLocation } from "wouter";
import {
  Button,
  ErrorNotice,
  formatSize,
  formatWhen,
  Notice,
  Progress,
  toast,
} from "../../../design";
import { call, type Download, type Lesson } from "../../../host";
import { useAppInfo } from "../../shell";
import { paths } from "../paths";
import { PathDialog } from "./PathDialog";
import { SavedActions, useCanImport } from "./Saved";
import { startDownload, watch } from "./start";
import { statusOf } from "./status";

type DownloadPanelProps = { lesson: Lesson; latest: Download | undefined };

export function DownloadPanel({ lesson, latest }: DownloadPanelProps): ReactNode {
  const [, navigate] = useLocation();
  const queries = useQueryClient();
  const typesPath = !useAppInfo().data?.dialogs;
  const canImport = useCanImport();
  const [asking, setAsking] = useState(false);
  useEffect(() => watch(lesson.id), [lesson.id]);

  const attempt = useMutation({
    mutationFn: (start: { downloadId: string; path: string | null }) =>
      startDownload(lesson, { ...start, onView: () => navigate(paths.lesson(lesson.id)) }),
    // It may have been replaced or withdrawn since it was read.
    onError: () => void queries.invalidateQueries({ queryKey: ["learning.read", lesson.id] }),
  });
  function start(path: string | null): void {
    setAsking(false);
    attempt.mutate({ downloadId: crypto.randomUUID(), path });
  }
  const begin = () => (typesPath ? setAsking(true) : start(null));

  const status = latest && statusOf(latest);
  // A refusal, such as of a typed path, can come before there is any download.
  const error = attempt.error ?? (latest?.state.type === "failed" ? latest.state.error : null);

  // Each stage replaces the button that was pressed, and the keyboard must not lose its place.
  const panel = useRef<HTMLElement>(null);
  const reached = attempt.isIdle ? undefined : latest?.state.type;
  useEffect(() => {
    if (reached && document.activeElement === document.body)
      panel.current?.focus({ preventScroll: true });
  }, [reached]);

  function stage(): ReactNode {
    if (status) {
      return (
        <>
          <div className="mb-1 text-sm">
            <Progress {...status} />
          </div>
          {latest.state.type !== "choosing" && (
            <>
              <Button
                onClick={() =>
                  call("learning.cancel", { downloadId: latest.id }).catch(toast.error)
                }
              >
                取消下载
              </Button>
              <p className="text-ink-muted text-xs">
                {latest.state.type === "running" && latest.state.reconnecting
                  ? "网络断开了，连上后会接着下载。"
                  : "可以先去别处看看，下载不会中断。"}
              </p>
            </>
          )}
        </>
      );
    }
    if (latest?.state.type === "saved") {
      return (
        <>
          {error ? <ErrorNotice error={error} /> : <Notice tone="success">已保存到电脑</Notice>}
          <SavedActions download={latest} />
          <Button variant="ghost" size="sm" loading={attempt.isPending} onClick={begin}>
            再下载一份
          </Button>
        </>
      );
    }
    return (
      <>
        {error && <ErrorNotice error={error} />}
        <Button
          variant="primary"
          size="lg"
          icon={DownloadIcon}
          loading={attempt.isPending}
          onClick={begin}
        >
          {error ? "重新下载" : "下载项目"}
        </Button>
        <p className="text-ink-muted text-xs">
          {canImport ? "下载后可以导入到 Code，和智能体一起改。" : "下载后解压，照着说明就能开始。"}
        </p>
      </>
    );
  }

  const { bytes, files } = lesson.archive;
  return (
    <section
      ref={panel}
      tabIndex={-1}
      aria-label="下载"
      className="rounded-2xl border bg-canvas p-4 shadow-raised outline-none"
    >
      <h2 className="font-semibold text-lg">把源码带回电脑</h2>
      <p className="mt-1 text-ink-muted text-sm">
        ZIP · {formatSize(bytes)} · {files} 个文件
      </p>
      <p className="text-ink-muted text-sm">更新于{formatWhen(lesson.updatedAt * 1000)}</p>
      <div className="mt-4 flex flex-col gap-2">{stage()}</div>
      {asking && (
        <PathDialog
          last={attempt.variables?.path ?? ""}
          onChosen={start}
          onClose={() => setAsking(false)}
        />
      )}
    </section>
  );
}
