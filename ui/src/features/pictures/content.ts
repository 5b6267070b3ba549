// The bytes of pictures and videos. They never change, so they are cached by id.

import { queryOptions } from "@tanstack/react-query";
import { limit } from "./limit";

export type Source = {
  key: unknown[];
  mime: string;
  read: () => Promise<ArrayBuffer>;
  /** A thumbnail, which is cheap to keep. */
  small: boolean;
};

const MINUTE = 60_000;

/** Thumbnails take turns, so that a long gallery holds up no command and no opened work. */
const inTurn = limit(3);

export function contentQuery({ key, mime, read, small }: Source) {
  return queryOptions({
    queryKey: key,
    queryFn: async () => new Blob([await read()], { type: mime }),
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: small ? 10 * MINUTE : MINUTE / 2,
  });
}

/** For a tile, which has no button to retry with. */
export function tileQuery(source: Source) {
  return queryOptions({
    ...contentQuery(source),
    queryFn: async ({ signal }) =>
      new Blob([await inTurn(source.read, signal)], { type: source.mime }),
    refetchInterval: ({ state }) => state.status === "error" && MINUTE / 4,
  });
}
