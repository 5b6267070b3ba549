import { useQuery, useQueryClient } from "@tanstack/react-query";
import { ArrowRight, EyeOff, History, Trash2 } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { Button, toast } from "../../design";
import { toHostError } from "../../errors";
import { ReasonDialog, VerdictForm } from "../../review";
import { worksApi } from "../client";
import type { Work, WorkVersion } from "../contract";
import { useScope } from "../parts/scope";
import { useConfirm } from "../parts/useConfirm";
import { useSchool } from "../shell/school";

type ActsProps = {
  work: Work;
  version: WorkVersion | undefined;
  /** Hears why an act came too late, or `null` after one that did not. */
  onRace: (message: string | null) => void;
  onOpen: (work: Work | null) => void;
};

/** What a reviewer can do with the work, and with the version on show. */
export function Acts({ work, version, onRace, onOpen }: ActsProps): ReactNode {
  const { id, title, liveVersion } = work;
  const queries = useQueryClient();
  const { me } = useSchool();
  const { scope } = useScope();
  const [confirmation, ask] = useConfirm();
  // The version that was live when the reviewer decided.
  const [withdrawing, setWithdrawing] = useState<{ expected: number | null } | null>(null);
  const isOwn = work.authorId === me.id;
  // Its author has withdrawn it, and could bring it back at any time.
  const mayReturn =
    !isOwn && work.takenDown === null && work.versions.some(({ status }) => status === "approved");
  const waiting = useQuery({
    queryKey: ["works-waiting", scope],
    queryFn: () => worksApi.list(scope, true),
  });
  const next = waiting.data?.items.find((other) => other.id !== id);

  const bar = useRef<HTMLDivElement>(null);
  // An act takes its own button away, and with it the keyboard's place.
  useEffect(() => {
    if (document.activeElement === document.body) bar.current?.focus();
  });

  async function act(request: Promise<Work>, done: string): Promise<void> {
    try {
      queries.setQueryData(["work", id], await request);
      onRace(null);
      toast.success(done);
    } catch (thrown) {
      const { code, message } = toHostError(thrown);
      if (code !== "conflict" && code !== "notFound") throw thrown;
      await queries.invalidateQueries();
      onRace(message);
    }
  }

  const withdraw = (expected: number | null, reason?: string) =>
    act(worksApi.setLive(id, { version: null, expected, reason }), `已撤下“${title}”`);

  function askToWithdraw(): void {
    if (!isOwn) setWithdrawing({ expected: liveVersion });
    else
      ask({
        title: `撤下“${title}”？`,
        description: "链接会立即打不开。以后可以重新上线。",
        confirmLabel: "撤下",
        onConfirm: () => withdraw(liveVersion),
      });
  }

  function askToShow(number: number): void {
    const displaced =
      work.takenDown === null ? liveVersion !== null && `第 ${liveVersion} 版` : "其他已通过的版本";
    const loss = !isOwn && displaced ? `${displaced}会被退回，不能再上线。` : "";
    ask({
      title: `让第 ${number} 版上线？`,
      description: `链接不变，打开它的人会立即看到这一版。${loss}`,
      confirmLabel: "上线",
      onConfirm: () =>
        act(
          worksApi.setLive(id, { version: number, expected: liveVersion }),
          `第 ${number} 版已上线`,
        ),
    });
  }

  function askToDelete(): void {
    ask({
      title: `删除“${title}”？`,
      description: "它的封面和所有版本都会删除，链接永远失效，无法恢复。作者电脑上的项目不受影响。",
      confirmLabel: "删除",
      danger: true,
      async onConfirm() {
        await worksApi.remove(id).catch((thrown) => {
          if (toHostError(thrown).code !== "notFound") throw thrown;
        });
        toast.success(`已删除“${title}”`);
        onOpen(null);
      },
    });
  }

  return (
    <div
      ref={bar}
      tabIndex={-1}
      className="flex shrink-0 items-center gap-2 border-t px-6 py-3 outline-none"
    >
      <Button variant="ghost" icon={Trash2} className="-ml-3" onClick={askToDelete}>
        删除作品
      </Button>
      {(liveVersion !== null || mayReturn) && (
        <Button variant="ghost" icon={EyeOff} onClick={askToWithdraw}>
          撤下作品
        </Button>
      )}
      <span className="flex-1" />
      {version?.status === "approved" && version.number !== liveVersion && (
        <Button icon={History} onClick={() => askToShow(version.number)}>
          {version.number < (liveVersion ?? 0) ? "回滚到这一版" : "让这一版上线"}
        </Button>
      )}
      {version?.status === "pending" ? (
        <VerdictForm
          onVerdict={(verdict) =>
            act(
              worksApi.review(id, version.number, verdict),
              `已${verdict.approve ? "发布" : "退回"}“${title}”`,
            )
          }
        />
      ) : (
        next && (
          <Button icon={ArrowRight} onClick={() => onOpen(next)}>
            审核下一个
          </Button>
        )
      )}
      {withdrawing !== null && (
        <ReasonDialog
          title={`撤下“${title}”`}
          description={`${withdrawing.expected === null ? "作者已经自己撤回了它" : "链接会立即打不开"}。撤下后作者会看到原因，并且不能自己重新上线。`}
          label="撤下的原因"
          submitLabel="撤下"
          onSubmit={(reason) => withdraw(withdrawing.expected, reason)}
          onClose={() => setWithdrawing(null)}
        />
      )}
      {confirmation}
    </div>
  );
}
