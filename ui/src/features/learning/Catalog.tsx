import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { BookOpen, SearchX } from "lucide-react";
import { type ReactNode, type RefObject, useLayoutEffect, useRef } from "react";
import { useLocation } from "wouter";
import { Button, EmptyState, LoadFailed, Loading, LoadMore } from "../../design";
import { call } from "../../host";
import { LearningArt } from "../launcher";
import { useOpenConsole } from "../shell";
import { Card } from "./Card";
import { FilterBar } from "./FilterBar";
import { type Filters, paths } from "./paths";
import { Unloaded } from "./Unloaded";

/** Where the catalog was left for a project. */
export type Place = { address: string; top: number; lessonId: string };

function Banner(): ReactNode {
  return (
    <header className="flex h-32 items-center justify-between gap-6 overflow-hidden rounded-2xl bg-linear-to-r from-brand-soft from-35% to-spark-soft pr-6 pl-8">
      <div className="min-w-0">
        <h1 className="font-semibold text-2xl tracking-tight">挑一个项目，动手做起来</h1>
        <p className="mt-2 text-ink-soft">读一读说明，把源码带回电脑，再改成你自己的作品。</p>
      </div>
      <div className="h-36 w-48 shrink-0">
        <LearningArt />
      </div>
    </header>
  );
}

function NothingYet({ onRefresh }: { onRefresh: () => void }): ReactNode {
  const openConsole = useOpenConsole();
  return (
    <EmptyState
      icon={BookOpen}
      title="还没有学习项目"
      description="老师或管理员在管理台发布项目后，就会陈列在这里。"
      action={
        <>
          <Button onClick={onRefresh}>刷新</Button>
          {openConsole && (
            <Button variant="primary" onClick={openConsole}>
              打开管理台
            </Button>
          )}
        </>
      }
    />
  );
}

type CatalogProps = { filters: Filters; place: RefObject<Place | null> };

export function Catalog({ filters, place }: CatalogProps): ReactNode {
  const [, navigate] = useLocation();
  const found = useInfiniteQuery({
    queryKey: ["learning.search", filters],
    queryFn: ({ pageParam }) => call("learning.search", { ...filters, cursor: pageParam }),
    initialPageParam: "",
    getNextPageParam: (page) => page.next,
    placeholderData: keepPreviousData,
    // Long enough to read a project and come back to the same place.
    gcTime: 60 * 60_000,
  });
  const pages = found.data?.pages ?? [];
  const [first] = pages;
  // Reordering between two pages can bring a card twice.
  const cards = new Map(pages.flatMap(({ items }) => items).map((card) => [card.id, card]));
  const address = paths.catalog(filters);

  const scroller = useRef<HTMLDivElement>(null);
  const lastOpened = useRef<HTMLAnchorElement>(null);
  useLayoutEffect(() => {
    if (place.current?.address === address && scroller.current) {
      scroller.current.scrollTop = place.current.top;
      lastOpened.current?.focus({ preventScroll: true });
    }
    place.current = null;
  }, [place, address]);

  function nothing(): ReactNode {
    if (found.isPlaceholderData) return <Loading />;
    if (address === paths.catalog()) return <NothingYet onRefresh={() => found.refetch()} />;
    return (
      <EmptyState
        icon={SearchX}
        title="没有找到这样的项目"
        description="换个说法，或者少选几个条件试试。"
        action={<Button onClick={() => navigate(paths.catalog())}>查看全部</Button>}
      />
    );
  }

  function ending(): ReactNode {
    const { error } = found;
    if (!error) {
      if (!found.hasNextPage || found.isPlaceholderData) return null;
      return <LoadMore key={pages.length} load={found.fetchNextPage} />;
    }
    if (!first) return <Unloaded error={error} onRetry={found.refetch} />;
    const retry = found.isFetchNextPageError ? found.fetchNextPage : found.refetch;
    return <LoadFailed error={error} onRetry={retry} />;
  }

  return (
    <div ref={scroller} className="relative h-full overflow-y-auto [scrollbar-gutter:stable]">
      <div className="mx-auto flex max-w-7xl flex-col gap-5 px-8 pt-6 pb-10">
        <Banner />
        <FilterBar
          filters={filters}
          tags={first?.tags ?? []}
          total={first?.total}
          onChange={(change) =>
            navigate(paths.catalog({ ...filters, ...change }), { replace: true })
          }
        />
        {found.isPending && <Loading />}
        {first?.total === 0 && nothing()}
        <ul
          aria-label="学习项目"
          aria-busy={found.isPlaceholderData}
          className="grid grid-cols-[repeat(auto-fill,minmax(16.5rem,1fr))] gap-5 transition-opacity empty:hidden aria-busy:opacity-60"
        >
          {[...cards.values()].map((card) => (
            <Card
              key={card.id}
              ref={card.id === place.current?.lessonId ? lastOpened : undefined}
              card={card}
              href={paths.lesson(card.id, filters)}
              onOpen={() => {
                const top = scroller.current?.scrollTop ?? 0;
                place.current = { address, top, lessonId: card.id };
              }}
            />
          ))}
        </ul>
        {ending()}
      </div>
    </div>
  );
}
