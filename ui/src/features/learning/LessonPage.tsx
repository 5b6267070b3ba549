import { useQuery } from "@tanstack/react-query";
import { clsx } from "clsx";
import { ArrowLeft, BookX } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useLocation } from "wouter";
import { Button, EmptyState, Loading, toast } from "../../design";
import { call, type Download, download, type Lesson } from "../../host";
import { Readme } from "../../markdown/Readme";
import { Cover } from "./Cover";
import { DownloadPanel } from "./downloads/DownloadPanel";
import { quietTagStyle, tagStyle } from "./FilterBar";
import { Level } from "./levels";
import { withoutOpening } from "./opening";
import { type Filters, paths, unfiltered } from "./paths";
import { Unloaded } from "./Unloaded";

/** The keyboard goes on from the top of the new page, and can scroll it. */
function takeFocus(element: HTMLElement | null): void {
  element?.focus({ preventScroll: true });
}

function Heading({ lesson }: { lesson: Lesson }): ReactNode {
  return (
    <header className="grid grid-cols-[minmax(0,5fr)_minmax(0,6fr)] items-center gap-8">
      <Cover card={lesson} className="overflow-hidden rounded-2xl shadow-raised" />
      <div className="wrap-anywhere flex flex-col items-start gap-3">
        <Level level={lesson.level} />
        <h1
          ref={takeFocus}
          tabIndex={-1}
          className="font-semibold text-3xl tracking-tight outline-none"
        >
          {lesson.title}
        </h1>
        <p className="text-balance text-ink-soft text-lg leading-relaxed">{lesson.summary}</p>
        <div className="mt-1 flex flex-wrap gap-1.5">
          {lesson.tags.map((tag) => (
            <Link
              key={tag}
              href={paths.catalog({ ...unfiltered, tag })}
              draggable={false}
              className={clsx(tagStyle, quietTagStyle)}
            >
              {tag}
            </Link>
          ))}
        </div>
      </div>
    </header>
  );
}

type LessonPageProps = { lessonId: string; filters: Filters; latest: Download | undefined };

export function LessonPage({ lessonId, filters, latest }: LessonPageProps): ReactNode {
  const [, navigate] = useLocation();
  const {
    data: lesson,
    error,
    refetch,
  } = useQuery({
    queryKey: ["learning.read", lessonId],
    queryFn: () => call("learning.read", { lessonId }),
  });
  const back = paths.catalog(filters);

  function content(): ReactNode {
    if (error?.code === "notFound") {
      return (
        <EmptyState
          icon={BookX}
          title="这个项目已经下架了"
          description="已经保存到电脑的文件不受影响。"
          action={<Button onClick={() => navigate(back)}>看看别的项目</Button>}
        />
      );
    }
    if (!lesson) return error ? <Unloaded error={error} onRetry={refetch} /> : <Loading />;
    return (
      <>
        <Heading lesson={lesson} />
        <div className="mt-3 grid grid-cols-[minmax(0,1fr)_17.5rem] items-start gap-x-10">
          {/* Before the README, so that the keyboard need not pass all of its links. */}
          <div className="sticky top-6 order-last">
            <DownloadPanel lesson={lesson} latest={latest} />
          </div>
          <article aria-label="项目说明">
            <Readme
              readme={{
                ...lesson.readme,
                markdown: withoutOpening(lesson.readme.markdown, lesson),
              }}
              loadMedia={(pictureId) => download("learning.picture", { lessonId, pictureId })}
              onOpenLink={(url) => call("app.openUrl", { url }).catch(toast.error)}
            />
          </article>
        </div>
      </>
    );
  }

  return (
    <div className="relative h-full overflow-y-auto [scrollbar-gutter:stable]">
      <div className="mx-auto flex max-w-5xl flex-col gap-5 px-8 pt-4 pb-16">
        <Link
          href={back}
          draggable={false}
          className="-mb-1 -ml-2 flex h-8 w-fit items-center gap-1.5 rounded-lg px-2 text-ink-soft text-sm transition-colors hover:bg-hover hover:text-ink"
        >
          <ArrowLeft />
          返回项目列表
        </Link>
        {content()}
      </div>
    </div>
  );
}
