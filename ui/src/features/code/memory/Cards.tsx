import { clsx } from "clsx";
import { BookMarked, SearchX } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { Button, EmptyState, Loaded, SearchBox, Segmented, Select } from "../../../design";
import type { MemoryHit } from "../../../host";
import { CardPage } from "./card/CardPage";
import { useMemory, useRead } from "./context";
import { KindIcon, Standing } from "./marks";
import { isRetired, kindOf } from "./names";
import type { Place, Shelf } from "./place";
import { ReviewAll } from "./scan/ReviewAll";
import { plainSummary } from "./summary";

const PAGE = 50;

type RowProps = { card: MemoryHit; summary: string; current: boolean };

function Row({ card, summary, current }: RowProps): ReactNode {
  const { href } = useMemory();
  return (
    <li>
      <Link
        href={href({ card: card.id })}
        draggable={false}
        aria-current={current || undefined}
        className={clsx(
          "flex cursor-default gap-2.5 rounded-lg px-3 py-2 -outline-offset-2 transition-colors",
          current ? "bg-hover" : "hover:bg-surface",
        )}
      >
        <KindIcon kind={card.kind} className="mt-0.75 size-4" />
        <div className="min-w-0 flex-1">
          <div className="flex items-center gap-1.5">
            <span
              className={clsx(
                "mr-auto truncate font-medium",
                isRetired(card.status) && "text-ink-muted",
              )}
            >
              {card.title}
            </span>
            <Standing card={card} />
          </div>
          <p className="wrap-anywhere line-clamp-2 text-ink-muted text-xs">
            {[kindOf(card.kind).label, summary].filter(Boolean).join(" · ")}
          </p>
          {card.reason && <p className="mt-0.5 truncate text-brand text-xs">{card.reason}</p>}
        </div>
      </Link>
    </li>
  );
}

const EMPTY_SHELVES: Record<Shelf, [title: string, description: string]> = {
  all: [
    "还没有卡片",
    "和智能体商量好一件事，对它说“记下来”；也可以自己写一张，或者让模型读一遍项目。",
  ],
  candidates: ["没有待采纳的建议", "扫描项目提出的卡片，会先放在这里等你决定。"],
  stale: ["没有待核对的卡片", "智能体改了卡片相关的文件时，卡片会来到这里，等你看看它还对不对。"],
  retired: ["没有归档的卡片", "不再适用的卡片可以归档，以后还能恢复。"],
};

function Nothing(): ReactNode {
  const { place, state, go, edit } = useMemory();
  const showAll = (
    <Button onClick={() => go({ shelf: "all", query: "", kind: "" })}>显示全部卡片</Button>
  );
  if (place.query || place.kind) {
    return (
      <EmptyState
        icon={SearchX}
        title="没有找到这样的卡片"
        description="换个说法，或者少写几个字试试。"
        action={showAll}
        className="flex-1"
      />
    );
  }
  const [title, description] = EMPTY_SHELVES[place.shelf];
  const first =
    state.candidates > 0 ? (
      <Button onClick={() => go({ shelf: "candidates" })}>查看 {state.candidates} 条建议</Button>
    ) : (
      <Button onClick={() => edit()}>写第一张卡片</Button>
    );
  return (
    <EmptyState
      icon={BookMarked}
      title={title}
      description={description}
      action={place.shelf === "all" ? first : showAll}
      className="flex-1"
    />
  );
}

function counted(label: string, count: number): string {
  return count > 0 ? `${label} ${count}` : label;
}

/** The list beside the open card. Without room for both, one or the other. */
export function Cards(): ReactNode {
  const { place, state, go } = useMemory();
  const { query, shelf, kind } = place;
  const [limit, setLimit] = useState(PAGE);
  const list = useRead("memory.list", { query, shelf, kind: kind || null, limit });
  const open = place.card || list.data?.cards[0]?.id;
  const counts = new Map(list.data?.kinds.map(({ kind, count }) => [kind, count]));
  if (kind && !counts.has(kind)) counts.set(kind, 0);

  function narrow(change: Partial<Place>): void {
    setLimit(PAGE);
    go({ ...change, card: "" }, { replace: true });
  }

  return (
    <div className="flex min-h-0 flex-1">
      <div
        className={clsx(
          "min-h-0 @2xl:w-88 w-full shrink-0 flex-col @2xl:border-r",
          place.card ? "@2xl:flex hidden" : "flex",
        )}
      >
        <div className="flex flex-col gap-2 p-3 pb-2">
          <div className="flex gap-2">
            <SearchBox
              label="搜索记忆"
              placeholder="搜索记忆"
              words={query}
              onSearch={(query) => narrow({ query })}
            />
            <Select
              aria-label="类型"
              className="w-29 shrink-0 text-sm"
              options={[
                { value: "*", label: "所有类型" },
                ...[...counts].map(([value, count]) => ({
                  value,
                  label: counted(kindOf(value).label, count),
                })),
              ]}
              value={kind || "*"}
              onValueChange={(kind) => narrow({ kind: kind === "*" ? "" : kind })}
            />
          </div>
          <Segmented<Shelf>
            label="范围"
            size="sm"
            options={[
              { value: "all", label: counted("全部", state.cards) },
              { value: "candidates", label: counted("待采纳", state.candidates) },
              { value: "stale", label: counted("待核对", state.stale) },
              { value: "retired", label: "已归档" },
            ]}
            value={shelf}
            onValueChange={(shelf) => narrow({ shelf, kind: "" })}
          />
        </div>
        <Loaded query={list}>
          {({ cards, total }) => {
            const proposals = cards.filter(({ isCandidate }) => isCandidate).map(({ id }) => id);
            return (
              <>
                <div className="min-h-0 flex-1 overflow-y-auto px-3 pb-3">
                  <ul aria-label="卡片" className="flex flex-col gap-px">
                    {cards.map((card) => (
                      <Row
                        key={card.id}
                        card={card}
                        summary={plainSummary(card.summary, cards)}
                        current={card.id === open}
                      />
                    ))}
                  </ul>
                  {cards.length === 0 && (
                    <div className="@2xl:hidden">
                      <Nothing />
                    </div>
                  )}
                  {total > cards.length && (
                    <Button
                      variant="ghost"
                      size="sm"
                      className="mt-1 w-full"
                      onClick={() => setLimit(limit + PAGE)}
                    >
                      {/* A search stops counting once it knows that there are more. */}
                      {query ? "显示更多" : `显示更多（还有 ${total - cards.length} 张）`}
                    </Button>
                  )}
                </div>
                {shelf === "candidates" && proposals.length > 0 && <ReviewAll ids={proposals} />}
              </>
            );
          }}
        </Loaded>
      </div>
      <div className={clsx("min-w-0 flex-1 flex-col", place.card ? "flex" : "@2xl:flex hidden")}>
        {open ? <CardPage key={open} id={open} /> : list.isSuccess && <Nothing />}
      </div>
    </div>
  );
}
