// What a project's dev script asks, is doing, or failed at.

import { clsx } from "clsx";
import { MessageSquarePlus } from "lucide-react";
import { type ReactNode, useId } from "react";
import { Button, keyboardScroll, revealDirections, Spinner, toast } from "../../../design";
import { call, type HostError } from "../../../host";
import { usePanel } from "./panel";
import { quoteScriptFailure } from "./quotes";
import type { Plan } from "./usePreview";

type CardProps = {
  title: ReactNode;
  text: string;
  command?: string | null;
  output?: string | null;
  children: ReactNode;
};

function Card({ title, text, command, output, children }: CardProps): ReactNode {
  const titleId = useId();
  return (
    <section
      aria-labelledby={titleId}
      className="m-auto flex max-h-full w-full max-w-md flex-col gap-3 rounded-2xl border bg-canvas p-5 shadow-raised"
    >
      <h3 id={titleId} aria-live="polite" className="flex items-center gap-2 font-semibold">
        {title}
      </h3>
      <p className="wrap-anywhere whitespace-pre-line text-ink-soft">{text}</p>
      {(command || output) && (
        // Reversed, output stays scrolled to its newest line.
        <div
          ref={keyboardScroll}
          className={clsx(
            "flex max-h-48 overflow-y-auto -outline-offset-2 rounded-lg bg-hover",
            output ? "flex-col-reverse" : "flex-col",
          )}
        >
          <pre className="wrap-anywhere whitespace-pre-wrap p-2.5 font-mono text-xs">
            {command || output}
          </pre>
        </div>
      )}
      <div className="mt-1 flex flex-wrap justify-end gap-2">{children}</div>
    </section>
  );
}

type QuestionProps = { plan: Plan; path: string | null; onDismiss: () => void };

export function ScriptQuestion({ plan, path, onDismiss }: QuestionProps): ReactNode {
  const { preview } = usePanel();
  const steps = plan.needsInstall ? "先联网安装依赖，再" : "";
  return (
    <Card
      title="运行这个项目，看看效果？"
      text={`预览会${steps}运行下面的命令，它能读写你电脑上的文件。自己刚建的项目，点“运行”就好；别人给的，信得过才运行。`}
      command={plan.script && revealDirections(plan.script)}
    >
      <Button variant="ghost" onClick={onDismiss}>
        取消
      </Button>
      <Button onClick={() => preview(path, "static")}>只看静态文件</Button>
      <Button variant="primary" onClick={() => preview(path, "approve")}>
        运行
      </Button>
    </Card>
  );
}

function StopButton({ children }: { children: string }): ReactNode {
  const { projectId } = usePanel();
  const stop = () => call("preview.stop", { projectId }).catch(toast.error);
  return <Button onClick={stop}>{children}</Button>;
}

type ProgressProps = { installing: boolean; output: string };

export function ScriptProgress({ installing, output }: ProgressProps): ReactNode {
  return (
    <Card
      title={
        <>
          <Spinner />
          {installing ? "正在安装依赖" : "正在启动项目"}
        </>
      }
      text={installing ? "第一次可能要几分钟。" : "启动后，网页会自动打开。"}
      output={output.trim()}
    >
      <StopButton>取消</StopButton>
    </Card>
  );
}

type FailureProps = { error: HostError; tell: (text: string) => void };

export function ScriptFailure({ error, tell }: FailureProps): ReactNode {
  const { preview } = usePanel();
  return (
    <Card title="项目没能启动" text={error.message} output={error.detail}>
      <StopButton>关闭</StopButton>
      <Button onClick={() => preview(null)}>重试</Button>
      <Button
        variant="primary"
        icon={MessageSquarePlus}
        onClick={() => tell(quoteScriptFailure(error))}
      >
        告诉智能体
      </Button>
    </Card>
  );
}
