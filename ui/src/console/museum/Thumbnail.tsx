import { keepPreviousData, skipToken, useQuery } from "@tanstack/react-query";
import { clsx } from "clsx";
import { Clapperboard, ImageOff, Type } from "lucide-react";
import type { ReactNode } from "react";
import { useObjectUrl } from "../../design";
import { museumApi } from "../client";
import type { ExhibitRecord, Medium } from "../contract";

export type Picture = { blob?: Blob; failed?: boolean };

/** `key` names bytes that never change. Without `load` there is no picture. */
export function usePicture(key: unknown[], load: (() => Promise<Blob>) | null): Picture {
  const { data, isError } = useQuery({
    queryKey: ["picture", ...key],
    queryFn: load ?? skipToken,
    // Or every change in the console would fetch them all again.
    staleTime: "static",
    placeholderData: keepPreviousData,
  });
  return load ? { blob: data, failed: isError } : {};
}

export function useExhibitPicture(record: ExhibitRecord | null): Picture {
  return usePicture(
    [record?.id, record?.revision],
    record?.hasPicture ? () => museumApi.thumbnail(record.id) : null,
  );
}

type ThumbnailProps = Picture & { medium: Medium; className: string };

/** Decoration: the words beside it name it. */
export function Thumbnail({ blob, failed, medium, className }: ThumbnailProps): ReactNode {
  const url = useObjectUrl(blob);
  const Icon = failed ? ImageOff : medium === "video" ? Clapperboard : Type;
  return (
    <span
      className={clsx(
        "relative grid shrink-0 place-items-center overflow-hidden bg-hover text-ink-faint",
        className,
      )}
    >
      {url ? <img src={url} alt="" className="absolute size-full object-cover" /> : <Icon />}
    </span>
  );
}
