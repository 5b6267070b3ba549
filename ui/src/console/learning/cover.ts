import { learningApi } from "../client";
import type { LessonListing } from "../contract";
import type { Picture } from "../parts/Thumbnail";

export function coverOf({ id, coverId }: LessonListing): Picture | null {
  return coverId ? { key: [id, coverId], load: () => learningApi.picture(id, coverId) } : null;
}
