import type { ReactNode } from "react";
import { CopyButton, keyboardScroll, Loaded } from "../../../design";
import { Markdown } from "../markdown/Markdown";
import { useMemory, useRead } from "./context";

/** What a new conversation is told. */
export function Preview(): ReactNode {
  const { projectId } = useMemory();
  const preview = useRead("memory.preview", {});
  return (
    <Loaded query={preview}>
      {({ text, tokens }) => (
        <div ref={keyboardScroll} className="overflow-y-auto -outline-offset-2">
          <div className="mx-auto max-w-3xl p-6">
            <div className="flex items-center justify-between">
              <h2 className="font-semibold text-lg">新对话开始时，智能体会读到这些</h2>
              <CopyButton text={text} label="复制提要" />
            </div>
            <p className="mt-1 text-ink-muted text-sm">
              提要由卡片自动整理，约 {tokens} 个
              token。没写进来的卡片，智能体需要时会自己去查。已经开始的对话沿用当时的提要。
            </p>
            <section
              aria-label="开场提要"
              className="mt-4 rounded-xl border bg-surface p-5 text-sm"
            >
              <Markdown projectId={projectId} text={text} streaming={false} />
            </section>
          </div>
        </div>
      )}
    </Loaded>
  );
}
