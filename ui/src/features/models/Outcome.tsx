import type { ReactNode } from "react";
import { ErrorNotice, Notice } from "../../design";
import type { AccountFormState } from "./useAccountForm";

function Reached({
  url,
  empty,
  children,
}: {
  url: string;
  empty?: boolean;
  children: string;
}): ReactNode {
  return (
    <Notice tone={empty ? "warning" : "success"}>
      <p>{children}</p>
      <p className="mt-0.5 text-ink-muted text-xs">
        请求地址：<span className="font-mono">{url}</span>
      </p>
    </Notice>
  );
}

function describe({ testing, listing, saving }: AccountFormState): ReactNode {
  const error = testing.error ?? listing.error ?? saving.error;
  if (error) return <ErrorNotice error={error} />;
  if (testing.data) {
    return (
      <Reached url={testing.data.url}>
        {testing.data.chatted
          ? `连接成功，${testing.variables.modelId} 已回复。`
          : "连接成功。选好模型后再测一次，可以确认它能对话。"}
      </Reached>
    );
  }
  if (!listing.data) return null;
  const count = listing.data.models.length;
  return (
    <Reached url={listing.data.url} empty={count === 0}>
      {count > 0
        ? `找到 ${count} 个模型，请勾选要用的。`
        : "连上了，但这个服务没有列出模型。请先在服务里下载或开通模型，或手动输入模型 ID。"}
    </Reached>
  );
}

/** The buttons are always in view, but the end of a long form is not. */
function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest" });
}

/** How the form's latest request ended. */
export function Outcome({ form }: { form: AccountFormState }): ReactNode {
  const outcome = describe(form);
  return (
    outcome && (
      <div ref={reveal} className="scroll-mb-6">
        {outcome}
      </div>
    )
  );
}
