// The Learning module: curated projects to read, and their source to take home.

import { type ReactNode, useRef } from "react";
import { useRoute, useSearchParams } from "wouter";
import { useStream } from "../../host";
import { Catalog, type Place } from "./Catalog";
import { LessonPage } from "./LessonPage";
import { filtersOf } from "./paths";
import { Sidebar } from "./Sidebar";

export default function Learning(): ReactNode {
  const lessonId = useRoute("/projects/:id")[1]?.id;
  const filters = filtersOf(useSearchParams()[0]);
  const downloads = useStream("learning.downloads", null);
  const place = useRef<Place>(null);
  return (
    <div className="flex h-full overflow-hidden">
      <Sidebar downloads={downloads} lessonId={lessonId} />
      <main className="isolate min-w-0 flex-1">
        {lessonId ? (
          <LessonPage
            key={lessonId}
            lessonId={lessonId}
            filters={filters}
            latest={downloads.data?.find((download) => download.lessonId === lessonId)}
          />
        ) : (
          <Catalog filters={filters} place={place} />
        )}
      </main>
    </div>
  );
}
