// A download is the host's, and outlasts this module's screens. So does the news of its end.

import { toast } from "../../../design";
import { call, type LessonCard, toHostError } from "../../../host";
import { onSignOut } from "../../account";

/** The lesson whose page is open, which tells of the end by itself. */
let watched: string | null = null;
let logins = 0;

onSignOut(() => {
  logins += 1;
});

export function watch(lessonId: string): () => void {
  watched = lessonId;
  return () => {
    watched = null;
  };
}

type Start = { downloadId: string; path: string | null; onView: () => void };

/** Settles when the download ends. */
export async function startDownload(
  { id: lessonId, title }: LessonCard,
  { downloadId, path, onView }: Start,
): Promise<void> {
  const login = logins;
  const isNews = () => login === logins && watched !== lessonId;
  try {
    const outcome = await call("learning.download", { downloadId, lessonId, path });
    if (outcome === "saved" && isNews())
      toast.success(`“${title}”已保存到电脑`, { label: "查看", run: onView });
  } catch (thrown) {
    const error = toHostError(thrown);
    if (isNews()) toast.error({ ...error, message: `“${title}”没有下载成功。\n${error.message}` });
    throw error;
  }
}
