import { clsx } from "clsx";
import { Lock, LockOpen } from "lucide-react";
import type { MouseEvent, ReactNode } from "react";
import { Button, IconButton } from "../../../design";
import type { DesignField, DesignFieldState, DesignSource, DesignSuggestion } from "../../../host";
import { inWords } from "../fields";
import { useStudio } from "../state/context";

const sources: Record<DesignSource, string> = {
  default: "默认",
  chat: "来自对话",
  agent: "来自建议",
  user: "你填写的",
  work: "来自作品",
};

const decisions = { open: "待定", confirmed: "已确定", locked: "已锁定" };

const offers: Partial<Record<DesignSource, string>> = {
  user: "你的修改还没生效",
  chat: "你在对话里说的",
};

function Suggested({
  field,
  suggestion,
}: {
  field: DesignField;
  suggestion: DesignSuggestion;
}): ReactNode {
  const { edit } = useStudio();
  const { source, value, reason } = suggestion;
  const late = source === "user";

  function decide(type: "accept" | "reject", { currentTarget }: MouseEvent): void {
    // The button is about to go, and would take the keyboard's place with it.
    currentTarget.closest<HTMLElement>("[data-field]")?.focus({ preventScroll: true });
    void edit([{ type, field }]);
  }

  return (
    <div
      className={clsx(
        "col-span-2 col-start-2 mt-1 mb-0.5 animate-appear rounded-lg px-2.5 py-2",
        late ? "bg-warning-soft" : "bg-spark-soft",
      )}
    >
      <p className="wrap-anywhere whitespace-pre-wrap text-sm">
        <span className={clsx("font-medium", late ? "text-warning" : "text-spark-ink")}>
          {offers[source] ?? "建议"}：
        </span>
        {inWords(field, value)}
      </p>
      <div className="mt-1 flex items-end gap-1">
        <p className="wrap-anywhere min-w-0 flex-1 self-center pr-1 text-ink-muted text-xs">
          {reason}
        </p>
        <Button size="sm" variant="ghost" onClick={(event) => decide("reject", event)}>
          不用
        </Button>
        <Button size="sm" onClick={(event) => decide("accept", event)}>
          采纳
        </Button>
      </div>
    </div>
  );
}

type RowProps = { field: DesignField; title: string; state: DesignFieldState; children: ReactNode };

/** A field: its name and where its value came from, its control, its lock, and any suggestion. */
export function Row({ field, title, state, children }: RowProps): ReactNode {
  const { edit, commit } = useStudio();
  const { value, source, decision, suggestion } = state;
  const locked = decision === "locked";
  const blank = value === null && !locked;

  function toggleLock(): void {
    // WebKit gives a pressed button no focus, so the field may not have been left.
    commit(field);
    void edit([{ type: locked ? "unlock" : "lock", field }]);
  }

  return (
    // biome-ignore lint/a11y/useSemanticElements: a fieldset's legend cannot be laid out in a grid.
    <div
      role="group"
      aria-label={title}
      data-field={field}
      tabIndex={-1}
      className="group/field grid grid-cols-[4.5rem_minmax(0,1fr)_auto] items-start gap-x-1 rounded-lg py-1 pr-1 pl-2 outline-none"
    >
      <div className="flex min-h-9 select-none flex-col justify-center">
        <div className={clsx("font-medium text-sm", blank ? "text-ink-muted" : "text-ink")}>
          {title}
        </div>
        <div
          title={decisions[decision]}
          className={clsx(
            "flex items-center gap-1 text-[0.6875rem] text-ink-muted leading-4",
            blank && "sr-only",
          )}
        >
          <span
            className={clsx(
              "size-1.5 rounded-full",
              decision === "open"
                ? "ring-1 ring-ink-faint ring-inset"
                : locked
                  ? "bg-brand"
                  : "bg-success",
            )}
          />
          <span className="sr-only">{decisions[decision]}，</span>
          {value === null ? "留空" : sources[source]}
        </div>
      </div>
      <div className="flex min-h-9 flex-col justify-center text-sm">{children}</div>
      <IconButton
        icon={locked ? Lock : LockOpen}
        label={locked ? `解锁${title}` : `锁定${title}，设计师就不会改它`}
        size="sm"
        tooltipSide="left"
        variant={locked ? "primary" : "ghost"}
        className={clsx(
          "mt-1",
          !locked && "opacity-35 focus-visible:opacity-100 group-hover/field:opacity-100",
        )}
        onClick={toggleLock}
      />
      {suggestion && <Suggested field={field} suggestion={suggestion} />}
    </div>
  );
}
