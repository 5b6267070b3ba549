import { Check, Clock, Lock, type LucideIcon, Sparkles } from "lucide-react";
import { memo, type ReactNode } from "react";
import { Button } from "../../../design";
import type { DesignEffects, DesignQuestion, DesignRun } from "../../../host";
import { Trouble } from "../../services";
import { titleOf } from "../fields";
import { reveal } from "../form/reveal";
import { focusMessage } from "../MessageBox";
import { useStudio, useView } from "../state/context";
import type { Outgoing } from "../state/state";
import { Unknown } from "../Unknown";

const proseStyle = "wrap-anywhere whitespace-pre-wrap";

function Turn({ said, children }: { said: string; children: ReactNode }): ReactNode {
  return (
    <article className="flex flex-col gap-2.5">
      <p className={`${proseStyle} mb-1 max-w-[85%] self-end rounded-2xl bg-hover px-4 py-2.5`}>
        {said}
      </p>
      {children}
    </article>
  );
}

const outcomes: [keyof DesignEffects, string, LucideIcon][] = [
  ["changed", "已填写", Check],
  ["suggested", "有建议", Sparkles],
  ["locked", "已锁定，没有改", Lock],
  ["stale", "你刚改过，没有覆盖", Clock],
];

/** What a turn did to the form. Each field leads to its row. */
function Effects({ effects }: { effects: DesignEffects }): ReactNode {
  const listed = outcomes.filter(([kind]) => effects[kind].length > 0);
  if (listed.length === 0) return null;
  return (
    <ul aria-label="表单的变化" className="flex flex-wrap gap-x-4 gap-y-1.5 text-ink-muted text-xs">
      {listed.map(([kind, words, Icon]) => (
        <li key={kind} className="flex flex-wrap items-center gap-1">
          <Icon />
          <span className="mr-0.5">{words}</span>
          {effects[kind].map((field) => (
            <button
              key={field}
              type="button"
              onClick={() => reveal(field)}
              className="rounded-sm bg-brand-soft px-1.5 py-px text-brand transition-colors hover:bg-brand-pale"
            >
              {titleOf(field)}
            </button>
          ))}
        </li>
      ))}
    </ul>
  );
}

function Question({ question, open }: { question: DesignQuestion; open: boolean }): ReactNode {
  const { say } = useStudio();

  function choose(choice: string): void {
    void say(choice);
    focusMessage();
  }

  return (
    <>
      <p className={`${proseStyle} font-medium`}>{question.text}</p>
      {open && question.choices.length > 0 && (
        <div className="flex flex-wrap gap-2">
          {[...new Set(question.choices)].map((choice) => (
            <button
              key={choice}
              type="button"
              onClick={() => choose(choice)}
              className="wrap-anywhere rounded-2xl border border-line-strong px-3.5 py-1.25 text-left text-sm shadow-control transition-colors hover:border-brand-mid hover:bg-brand-soft"
            >
              {choice}
            </button>
          ))}
        </div>
      )}
    </>
  );
}

function Thinking({ children }: { children: string }): ReactNode {
  return (
    <p role="status" className="shimmer w-fit text-sm">
      {children}
    </p>
  );
}

/** Only the `latest` run can be answered or sent again. */
export const RunView = memo(function RunView({
  run,
  latest,
}: {
  run: DesignRun;
  latest: boolean;
}): ReactNode {
  const { id, status, said, question, effects, problem } = run;
  const { say } = useStudio();
  const running = status === "running";
  const reply = useView((view) =>
    running && view.reply?.runId === id ? view.reply.text : run.reply,
  );
  const again = latest && (
    <Button size="sm" onClick={() => say(said)}>
      重新发送
    </Button>
  );
  return (
    <Turn said={said}>
      {reply && <p className={proseStyle}>{reply}</p>}
      {running && <Thinking>{reply ? "正在整理表单" : "设计师正在想"}</Thinking>}
      <Effects effects={effects} />
      {question && <Question question={question} open={latest} />}
      {status === "cancelled" && (
        <div className="flex items-center gap-3 text-ink-muted text-sm">
          已停止，表单没有变。
          {again}
        </div>
      )}
      {status === "failed" && problem && <Trouble problem={problem}>{again}</Trouble>}
    </Turn>
  );
});

/** A message that has no run yet. */
export function OutgoingView({ outgoing: { text, unknown } }: { outgoing: Outgoing }): ReactNode {
  const { sayAgain } = useStudio();
  return (
    <Turn said={text}>
      {unknown ? (
        <Unknown cause={unknown} onRetry={sayAgain}>
          还不知道这条消息有没有送到。可以放心重试，不会发出两条。
        </Unknown>
      ) : (
        <Thinking>正在发送</Thinking>
      )}
    </Turn>
  );
}
