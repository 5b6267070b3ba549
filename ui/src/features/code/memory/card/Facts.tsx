import type { ReactNode } from "react";
import { Link } from "wouter";
import { Badge, LoadFailed } from "../../../../design";
import type { MemoryCard } from "../../../../host";
import { paths } from "../../navigation/paths";
import { useMemory, useRead } from "../context";
import { CardLink } from "../marks";
import { confidenceName, relationName, sources } from "../names";
import { Few } from "./Few";

function Fact({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <section aria-label={label} className="flex gap-4 py-3">
      <h3 className="w-16 shrink-0 text-ink-muted">{label}</h3>
      <div className="wrap-anywhere flex min-w-0 flex-1 flex-col items-start gap-1.5">
        {children}
      </div>
    </section>
  );
}

function Provenance({ card }: { card: MemoryCard }): ReactNode {
  const { project } = useMemory();
  const { source, confidence, recordedBy, conversationId } = card;
  const conversation = project.conversations.find(({ id }) => id === conversationId);
  const words = [
    source && sources.name(source),
    confidence && confidenceName(confidence),
    recordedBy && `由 ${recordedBy} 记下`,
  ].filter(Boolean);
  if (words.length === 0 && !conversationId) return null;
  return (
    <Fact label="来历">
      {words.length > 0 && <p>{words.join(" · ")}</p>}
      {conversation ? (
        <p>
          出自对话{" "}
          <Link href={paths.conversation(project.id, conversation.id)} className="link">
            {conversation.title}
          </Link>
        </p>
      ) : (
        conversationId && <p className="text-ink-muted">当时的对话不在这个项目里了。</p>
      )}
    </Fact>
  );
}

function Impact({ card }: { card: MemoryCard }): ReactNode {
  const { data, error, refetch } = useRead("memory.impact", { id: card.id });
  if (error) return <LoadFailed error={error} onRetry={refetch} />;
  if (!data?.length) return null;
  const titles = new Map(data.map(({ card }) => [card.id, card.title]));
  return (
    <Fact label="影响">
      <p className="text-ink-soft">改动它之前，先看看：</p>
      <Few>
        {data.map(({ card: other, via, relation }) => (
          <li key={other.id}>
            <p>
              <CardLink id={other.id} title={other.title} kind={other.kind} />
              <span className="ml-2 text-ink-muted">
                {relationName(relation)}“{titles.get(via) ?? card.title}”
              </span>
            </p>
          </li>
        ))}
      </Few>
    </Fact>
  );
}

/** Where a card came from, and what it is tied to. */
export function Facts({ card }: { card: MemoryCard }): ReactNode {
  const { showFile } = useMemory();
  const { aliases, sourceFiles, missingFiles, links } = card;
  return (
    <div className="mt-2 divide-y border-t text-sm empty:hidden">
      <Provenance card={card} />
      {aliases.length > 0 && <Fact label="别名">{aliases.join("、")}</Fact>}
      {sourceFiles.length > 0 && (
        <Fact label="相关文件">
          <Few>
            {[...new Set(sourceFiles)].map((path) => (
              <li key={path} className="flex items-center gap-2">
                {missingFiles.includes(path) ? (
                  <>
                    <span className="font-mono text-ink-muted">{path}</span>
                    <Badge tone="warning">找不到了</Badge>
                  </>
                ) : isOneFile(path) ? (
                  <button
                    type="button"
                    className="link text-left font-mono"
                    onClick={() => showFile(path)}
                  >
                    {path}
                  </button>
                ) : (
                  <span className="font-mono">{path}</span>
                )}
              </li>
            ))}
          </Few>
        </Fact>
      )}
      {links.length > 0 && (
        <Fact label="关联">
          <Few>
            {links.map(({ relation, isIncoming, id, title, kind }) => (
              <li key={`${relation} ${isIncoming} ${id}`} className="flex gap-2">
                <span className="min-w-12 shrink-0 text-ink-soft">
                  {relationName(relation, isIncoming)}
                </span>
                <CardLink id={id} title={title} kind={kind} />
              </li>
            ))}
          </Few>
        </Fact>
      )}
      {!card.isCandidate && <Impact card={card} />}
    </div>
  );
}

/** A card may also name a folder, or a pattern. */
function isOneFile(path: string): boolean {
  return !/\*|\/$/.test(path);
}
