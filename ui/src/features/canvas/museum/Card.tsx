import { Film } from "lucide-react";
import type { ReactNode } from "react";
import type { ExhibitCard } from "../../../host";
import { LazyPicture } from "../../pictures";
import { Cover } from "./Cover";
import { pictureSource } from "./picture";

export function Card({ card, onOpen }: { card: ExhibitCard; onOpen: () => void }): ReactNode {
  return (
    <li className="min-w-0">
      <button
        type="button"
        aria-label={card.title}
        aria-description={card.excerpt}
        className="relative block aspect-4/5 w-full overflow-hidden rounded-lg shadow-control transition-[translate,box-shadow] duration-200 hover:shadow-popup motion-safe:hover:-translate-y-0.5"
        onClick={onOpen}
      >
        {card.hasPicture ? (
          <span className="absolute inset-0 flex flex-col bg-canvas text-left">
            <span className="min-h-0 flex-1">
              <LazyPicture source={pictureSource(card.id, true)} />
            </span>
            <span className="truncate px-4 py-3 font-semibold">{card.title}</span>
          </span>
        ) : (
          <Cover title={card.title} excerpt={card.excerpt} />
        )}
        <span className="absolute inset-0 rounded-[inherit] ring-1 ring-ink/8 ring-inset" />
      </button>
      <p className="mt-2 flex items-center gap-2 px-0.5 text-ink-muted text-xs">
        <span className="flex-1 truncate">
          {[card.scene, card.style].filter(Boolean).join(" · ")}
        </span>
        {card.medium === "video" && (
          <span className="flex items-center gap-1 text-brand">
            <Film />
            视频
          </span>
        )}
      </p>
    </li>
  );
}
