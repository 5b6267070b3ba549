import { type ReactNode, useState } from "react";
import type { ToolView } from "../../../host";
import { Gallery } from "../attachments/Thumbnail";
import { readableUrl } from "../browser/quotes";
import { useConversation } from "../conversation/context";
import { Link } from "../markdown/Link";
import { Markdown } from "../markdown/Markdown";
import { siteOf } from "./format";
import { ToolText } from "./ToolText";

function Sources({ sources }: Pick<ToolView, "sources">): ReactNode {
  if (sources.length === 0) return null;
  return (
    <ol
      aria-label="来源"
      className="flex max-h-52 flex-col gap-1 overflow-y-auto px-3 py-2 text-sm"
    >
      {sources.map(({ title, url }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: an answer cites a source by its number.
        <li key={index} className="flex items-baseline gap-2">
          <span className="min-w-4 text-ink-muted text-xs tabular-nums">{index + 1}</span>
          <span className="-m-1 truncate p-1">
            <Link href={url}>{title.trim() && title !== url ? title : readableUrl(url)}</Link>
          </span>
          <span className="max-w-1/3 shrink-0 truncate text-ink-muted text-xs">{siteOf(url)}</span>
        </li>
      ))}
    </ol>
  );
}

function Prose({ text }: { text: string }): ReactNode {
  const { projectId } = useConversation().ref;
  return (
    <div className="px-3 py-2 text-ink-soft text-sm">
      <Markdown projectId={projectId} text={text} streaming={false} />
    </div>
  );
}

function SearchAnswer({ text, sources }: { text: string } & Pick<ToolView, "sources">): ReactNode {
  // The report ends in a list of its sources for the model. The user has them as links.
  const end = sources.length > 0 ? text.lastIndexOf("\n\n来源：\n") : -1;
  return <Prose text={end < 0 ? text : text.slice(0, end)} />;
}

type ToolDetailProps = { text: string; tool: ToolView; active: boolean };

/** What a tool was given, and what came of it. */
export function ToolDetail({ text, tool, active }: ToolDetailProps): ReactNode {
  // A short subject is already in the line above, unless there is nothing else to show.
  const clipped = tool.subject.length > 40 || tool.subject.includes("\n") || !(tool.input || text);
  // Once shown from its end, the output stays so: it must not jump when the tool finishes.
  const [fromEnd] = useState(active);
  return (
    <div className="divide-y overflow-hidden rounded-lg border bg-surface empty:hidden">
      {clipped && <ToolText text={tool.subject} />}
      {tool.name === "memory_record" && tool.input ? (
        <Prose text={tool.input} />
      ) : (
        <ToolText text={tool.input} diff={tool.name === "edit"} />
      )}
      {/* A screenshot cropped to a square would say little. */}
      <Gallery
        pictures={tool.attachments}
        className="p-3 *:h-40 *:w-71 *:max-w-full [&_img]:object-contain"
      />
      {tool.name === "web_search" && text && !active ? (
        <SearchAnswer text={text} sources={tool.sources} />
      ) : (
        <ToolText
          text={text}
          fromEnd={fromEnd}
          label={tool.phase === "preparing" ? undefined : "输出"}
        />
      )}
      <Sources sources={tool.sources} />
    </div>
  );
}
