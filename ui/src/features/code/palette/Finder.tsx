import { Search } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useId, useState } from "react";
import { useLocation } from "wouter";
import { LoadFailed, matchesSearch, Spinner, useCompositionGuard } from "../../../design";
import type { SearchHit } from "../../../host";
import { paths } from "../navigation/paths";
import { CommandRow, HitRow } from "./rows";
import type { Command } from "./useCommands";
import { useHistorySearch } from "./useHistorySearch";

type Option = { group: string; row: ReactNode; run: () => void };

function addressOf({ projectId, conversationId, turnId }: SearchHit): string {
  return turnId
    ? paths.turn(projectId, conversationId, turnId)
    : paths.conversation(projectId, conversationId);
}

type FinderProps = { commands: Command[]; onChoose: (run: () => void) => void };

/** One field over the commands and all history. The focus stays in it while arrows pick a row. */
export function Finder({ commands, onChoose }: FinderProps): ReactNode {
  const [, navigate] = useLocation();
  const listId = useId();
  const guard = useCompositionGuard();
  // Lags behind the field during a composition: half-typed pinyin is not worth searching for.
  const [query, setQuery] = useState("");
  const [wanted, setWanted] = useState(0);
  const history = useHistorySearch(query);
  const options: Option[] = [
    ...commands
      .filter(({ label, aliases = "", note = "" }) =>
        matchesSearch(`${label} ${aliases} ${note}`, query),
      )
      .map((command) => ({ group: "操作", row: <CommandRow {...command} />, run: command.run })),
    ...history.hits.map((hit) => ({
      group: "对话记录",
      row: <HitRow {...hit} />,
      run: () => navigate(addressOf(hit)),
    })),
  ];
  const active = Math.min(wanted, options.length - 1);
  const optionId = (index: number) => `${listId}-${index}`;

  function moveTo(index: number): void {
    setWanted(index);
    document.getElementById(optionId(index))?.scrollIntoView({ block: "nearest" });
  }

  function search(text: string): void {
    setQuery(text.trim());
    moveTo(0);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const option = options[active];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!option || !(step || event.key === "Enter")) return;
    event.preventDefault();
    if (step) moveTo((active + step + options.length) % options.length);
    else onChoose(option.run);
  }

  return (
    <>
      <div className="flex h-13 shrink-0 items-center gap-2.5 border-b px-4 text-ink-muted">
        {history.pending ? (
          <Spinner label="正在搜索" className="size-4" />
        ) : (
          <Search className="size-4" />
        )}
        <input
          {...guard}
          role="combobox"
          aria-label="搜索"
          aria-expanded
          aria-controls={listId}
          aria-activedescendant={active < 0 ? undefined : optionId(active)}
          placeholder="搜索说过的话，或想做的操作"
          autoComplete="off"
          spellCheck={false}
          maxLength={200}
          onInput={({ nativeEvent, currentTarget }) =>
            !nativeEvent.isComposing && search(currentTarget.value)
          }
          onCompositionEnd={({ currentTarget }) => search(currentTarget.value)}
          onKeyDown={onKeyDown}
          className="h-full min-w-0 flex-1 text-ink text-lg outline-none placeholder:text-ink-faint"
        />
      </div>
      <div className="h-[min(25rem,55dvh)] scroll-py-9 overflow-y-auto overscroll-contain px-2 pb-2">
        <div id={listId} role="listbox" aria-label="结果">
          {options.map(({ group, row, run }, index) => (
            <div key={optionId(index)}>
              {group !== options[index - 1]?.group && (
                <div aria-hidden className="select-none px-2 pt-3 pb-1 text-ink-muted text-xs">
                  {group}
                </div>
              )}
              <button
                id={optionId(index)}
                type="button"
                role="option"
                tabIndex={-1}
                aria-selected={index === active}
                onPointerMove={() => setWanted(index)}
                onClick={() => onChoose(run)}
                className="flex w-full items-center gap-2.5 rounded-lg p-2 text-left text-sm aria-selected:bg-hover"
              >
                {row}
              </button>
            </div>
          ))}
        </div>
        {history.error && (
          <LoadFailed error={history.error} onRetry={history.retry} className="mt-2" />
        )}
        {options.length === 0 && !history.pending && !history.error && (
          <p role="status" className="wrap-anywhere px-6 py-16 text-center text-ink-muted">
            没有找到“{query}”。换一个更短的词试试。
          </p>
        )}
      </div>
      <p
        aria-hidden
        className="flex shrink-0 select-none gap-4 border-t bg-surface px-4 py-2 text-ink-muted text-xs"
      >
        <span>↑ ↓ 选择</span>
        <span>Enter 打开</span>
        <span>Esc 关闭</span>
      </p>
    </>
  );
}
