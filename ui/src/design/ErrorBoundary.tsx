import { TriangleAlert } from "lucide-react";
import { Component, type ReactNode } from "react";
import { toHostError } from "../errors";
import { Button } from "./Button";
import { EmptyState } from "./EmptyState";
import { ErrorDetail } from "./ErrorDetail";

type State = { detail: string | null };

function reloadAtLauncher(): void {
  location.hash = "/";
  location.reload();
}

/** Catches what a screen throws while drawing, which would otherwise blank the window. */
export class ErrorBoundary extends Component<{ children: ReactNode }, State> {
  override state: State = { detail: null };

  static getDerivedStateFromError(thrown: unknown): State {
    const { message, detail } = toHostError(thrown);
    const stack = thrown instanceof Error ? thrown.stack : undefined;
    return { detail: [detail ?? message, stack].filter(Boolean).join("\n\n") };
  }

  override render(): ReactNode {
    const { detail } = this.state;
    if (detail === null) return this.props.children;
    return (
      <main role="alert" className="mx-auto max-w-md pt-[22vh]">
        <EmptyState
          icon={TriangleAlert}
          title="这个页面出了点问题"
          description="已保存的项目和对话不受影响。重新加载通常就能恢复。"
          action={
            <>
              <Button onClick={reloadAtLauncher}>返回首页</Button>
              <Button variant="primary" onClick={() => location.reload()}>
                重新加载
              </Button>
            </>
          }
        />
        <ErrorDetail detail={detail} />
      </main>
    );
  }
}
