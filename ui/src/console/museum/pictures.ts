import { Clapperboard, Type } from "lucide-react";
import { museumApi } from "../client";
import type { ExhibitRecord } from "../contract";
import type { Picture } from "../parts/Thumbnail";

/** For an exhibit without a picture. */
export const MEDIUM_ICONS = { image: Type, video: Clapperboard };

export function pictureOf({ id, revision, hasPicture }: ExhibitRecord): Picture | null {
  return hasPicture ? { key: [id, revision], load: () => museumApi.thumbnail(id) } : null;
}
