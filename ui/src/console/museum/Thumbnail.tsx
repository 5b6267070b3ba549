import { keepPreviousData, skipToken, useQuery } from "@tanstack/react-query";
import { clsx } from "clsx";
import { Clapperboard, ImageOff, Type } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useInView, useObjectUrl } from "../../design";
import { museumApi } from "../client";
import type { ExhibitRecord, Medium } from "../contract";

/** `key` names bytes that never change. */
type Picture = { key: unknown[]; load: () => Promise<Blob> };

export function pictureOf({ id, revision, hasPicture }: ExhibitRecord): Picture | null {
  return hasPicture ? { key: [id, revision], load: () => museumApi.thumbnail(id) } : null;
}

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

type ThumbnailProps = { picture: Picture | null; medium: Medium; className: string };

/** Decoration: the words beside it name it. */
export function Thumbnail({ picture, medium, className }: ThumbnailProps): ReactNode {
  const [frame, setFrame] = useState<Element | null>(null);
  // Fetching a long list's worth at once would use up the requests that a user has for a minute.
  const { blob, failed } = usePicture(picture, useInView(frame));
  const url = useObjectUrl(blob);
  const Icon = failed ? ImageOff : medium === "video" ? Clapperboard : Type;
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
