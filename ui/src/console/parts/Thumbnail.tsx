import { keepPreviousData, skipToken, useQuery } from "@tanstack/react-query";
import { clsx } from "clsx";
import { ImageOff, type LucideIcon } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useInView, useObjectUrl } from "../../design";

/** `key` names bytes that never change. */
export type Picture = { key: unknown[]; load: () => Promise<Blob> };

export function usePicture(
  picture: Picture | null,
  enabled = true,
): { blob?: Blob; failed?: boolean } {
  const { data, isError } = useQuery({
    queryKey: ["picture", picture?.key],
    queryFn: picture?.load ?? skipToken,
    enabled,
    // Or every change in the console would fetch them all again.
    staleTime: "static",
    placeholderData: keepPreviousData,
  });
  return picture ? { blob: data, failed: isError } : {};
}

type ThumbnailProps = {
  picture: Picture | null;
  /** Stands in where there is no picture. */
  icon: LucideIcon;
  className: string;
};

/** Decoration: the words beside it name it. */
export function Thumbnail({ picture, icon, className }: ThumbnailProps): ReactNode {
  const [frame, setFrame] = useState<Element | null>(null);
  // Fetching a long list's worth at once would use up the requests that a user has for a minute.
  const { blob, failed } = usePicture(picture, useInView(frame));
  const url = useObjectUrl(blob);
  const Icon = failed ? ImageOff : icon;
  return (
    <span
      ref={setFrame}
      className={clsx(
        "relative grid shrink-0 place-items-center overflow-hidden bg-hover text-ink-faint",
        className,
      )}
    >
      {url && <img src={url} alt="" className="absolute size-full object-cover" />}
      {(!picture || failed) && <Icon />}
    </span>
  );
}
