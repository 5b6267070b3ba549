import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { clsx } from "clsx";
import { Landmark, SearchX } from "lucide-react";
import { type ReactNode, useState } from "react";
import {
  Button,
  EmptyState,
  LoadFailed,
  Loading,
  LoadMore,
  Page,
  SearchBox,
} from "../../../design";
import { call, type ExhibitCard } from "../../../host";
import { Card } from "./Card";
import { ExhibitDrawer } from "./ExhibitDrawer";
import { FacetSelect } from "./Filters";

const facets = [
  { filter: "scene", list: "scenes", label: "场景" },
  { filter: "style", list: "styles", label: "风格" },
  { filter: "subject", list: "subjects", label: "主体" },
] as const;

const unfiltered = { scene: "", style: "", subject: "" };

export function Museum({ onUse }: { onUse: (prompt: string) => void }): ReactNode {
  const [words, setWords] = useState("");
  const [filters, setFilters] = useState(unfiltered);
  const [viewed, setViewed] = useState<{ card: ExhibitCard; open: boolean }>();
  const search = { query: words, ...filters };
  const found = useInfiniteQuery({
    queryKey: ["museum.search", search],
    queryFn: ({ pageParam }) => call("museum.search", { ...search, cursor: pageParam }),
    initialPageParam: "",
    getNextPageParam: (page) => page.next,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const pages = found.data?.pages ?? [];
  const [first] = pages;
  const narrowed = Object.values(search).some(Boolean);

  function clear(): void {
    setWords("");
    setFilters(unfiltered);
  }

  function nothing(): ReactNode {
    if (found.isPlaceholderData) return <Loading />;
    return narrowed ? (
      <EmptyState
        icon={SearchX}
        title="没有找到相关的提示词"
        description="换个说法，或者少选几个条件试试。"
        action={<Button onClick={clear}>查看全部</Button>}
      />
    ) : (
      <EmptyState
        icon={Landmark}
        title="博物馆还没有展品"
        description="老师或管理员在控制台发布提示词后，就会陈列在这里。"
        action={<Button onClick={() => found.refetch()}>刷新</Button>}
      />
    );
  }

  return (
    <Page wide title="获取灵感" description="提示词博物馆。挑一条喜欢的，带回对话里改成你自己的。">
      <div className="-mt-2 flex flex-wrap items-center gap-2">
        <SearchBox
          label="搜索灵感"
          placeholder="搜索标题或提示词"
          words={words}
          onSearch={setWords}
        />
        {facets.map(({ filter, list, label }) => (
          <FacetSelect
            key={filter}
            label={label}
            facets={first?.[list] ?? []}
            chosen={filters[filter]}
            onChoose={(name) => setFilters({ ...filters, [filter]: name })}
          />
        ))}
        <p role="status" className="min-w-16 text-right text-ink-muted text-sm tabular-nums">
          {first && `共 ${first.total} 条`}
        </p>
      </div>
      {found.isPending && <Loading />}
      {first?.total === 0 && nothing()}
      <ul
        aria-label="提示词"
        aria-busy={found.isPlaceholderData}
        className={clsx(
          "grid grid-cols-[repeat(auto-fill,minmax(12.5rem,1fr))] gap-x-5 gap-y-6",
          "transition-opacity empty:hidden aria-busy:opacity-60",
        )}
      >
        {pages
          .flatMap(({ items }) => items)
          .map((card) => (
            <Card key={card.id} card={card} onOpen={() => setViewed({ card, open: true })} />
          ))}
      </ul>
      {found.error ? (
        <LoadFailed
          error={found.error}
          onRetry={found.isFetchNextPageError ? found.fetchNextPage : found.refetch}
        />
      ) : (
        found.hasNextPage &&
        !found.isPlaceholderData && <LoadMore key={pages.length} load={found.fetchNextPage} />
      )}
      {viewed && (
        <ExhibitDrawer
          {...viewed}
          onClose={() => setViewed({ ...viewed, open: false })}
          onUse={onUse}
        />
      )}
    </Page>
  );
}
