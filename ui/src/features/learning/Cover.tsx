import { clsx } from "clsx";
import type { ReactNode } from "react";
import { palettes, pickByTitle } from "../../design";
import { download, type LessonCard } from "../../host";
import { LazyPicture } from "../pictures";

const SEED = 20_011;

function Typeset({ title }: { title: string }): ReactNode {
  const { ground, accent } = pickByTitle(palettes, title, SEED);
  return (
    <span className={clsx("@container relative block size-full overflow-hidden", ground)}>
      <span className="absolute -top-[8cqw] -right-[4cqw] font-black text-[54cqw] leading-none opacity-10">
        {[...title][0]}
      </span>
      <span className="absolute inset-[7cqw] flex flex-col justify-end gap-[3cqw]">
        <span className={clsx("h-[1.2cqw] w-[10cqw] bg-current", accent)} />
        <span className="wrap-anywhere line-clamp-2 text-balance font-bold text-[9cqw] leading-[1.3]">
          {title}
        </span>
      </span>
    </span>
  );
}

/** It is decoration: whatever holds it says the title. */
export function Cover({ card, className }: { card: LessonCard; className?: string }): ReactNode {
  const { id: lessonId, coverId: pictureId, title } = card;
  return (
    <span aria-hidden className={clsx("relative block aspect-video select-none", className)}>
      <span className="absolute inset-0">
        {pictureId ? (
          <LazyPicture
            source={{
              key: ["learning.picture", lessonId, pictureId],
              mime: "image/jpeg",
              read: () => download("learning.picture", { lessonId, pictureId }),
              small: true,
            }}
          />
        ) : (
          <Typeset title={title} />
        )}
      </span>
    </span>
  );
}
