import { Film } from "lucide-react";
import type { ReactNode } from "react";
import type { ExhibitCard } from "../../../host";
import { LazyPicture } from "../../pictures";
import { Cover } from "./Cover";
import { pictureSource } from "./picture";

export function Card({ card, onOpen }: { card: ExhibitCard; onOpen: () => void }): ReactNode {
  return (
    <li className="min-w-0">
      <div className="relative aspect-4/5 rounded-lg shadow-control transition-[translate,box-shadow] duration-200 hover:shadow-popup motion-safe:hover:-translate-y-0.5">
        {/* A cover arranges its words as a picture, so the button over it reads them out. */}
        <div aria-hidden className="absolute inset-0 overflow-hidden rounded-[inherit] text-center">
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
        </div>
        <button
          type="button"
          aria-label={card.title}
          aria-description={card.excerpt}
          className="absolute inset-0 rounded-[inherit] ring-1 ring-ink/8 ring-inset"
          onClick={onOpen}
        />
      </div>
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
