import type { ReactNode, Ref } from "react";
import { Link } from "wouter";
import type { LessonCard } from "../../host";
import { Cover } from "./Cover";
import { Level } from "./levels";

type CardProps = {
  card: LessonCard;
  href: string;
  ref?: Ref<HTMLAnchorElement> | undefined;
  onOpen: () => void;
};

export function Card({ card, href, ref, onOpen }: CardProps): ReactNode {
  return (
    <li className="min-w-0">
      <Link
        ref={ref}
        href={href}
        draggable={false}
        className="group flex h-full flex-col rounded-2xl border bg-canvas p-1.5 shadow-control transition-[translate,box-shadow,border-color] duration-200 hover:border-brand-pale hover:shadow-raised motion-safe:hover:-translate-y-0.5"
        onClick={onOpen}
      >
        <div className="isolate overflow-hidden rounded-xl">
          <Cover
            card={card}
            className="transition-transform duration-500 motion-safe:group-hover:scale-104"
          />
        </div>
        <div className="flex flex-1 flex-col px-3 pt-3 pb-2.5">
          <h2 className="wrap-anywhere line-clamp-2 font-semibold text-lg">{card.title}</h2>
          <p className="wrap-anywhere mt-1 line-clamp-2 text-ink-muted text-sm">{card.summary}</p>
          <div className="mt-auto flex items-center gap-2.5 pt-3">
            <Level level={card.level} />
            <span className="truncate text-ink-muted text-xs">{card.tags.join(" · ")}</span>
          </div>
        </div>
      </Link>
    </li>
  );
}
