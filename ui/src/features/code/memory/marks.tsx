import { clsx } from "clsx";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { Badge } from "../../../design";
import type { MemoryHit } from "../../../host";
import { useMemory } from "./context";
import { kindOf, statuses } from "./names";

export function KindIcon({ kind, className }: { kind: string; className?: string }): ReactNode {
  const { icon: Icon } = kindOf(kind);
  return <Icon className={clsx("text-brand", className)} />;
}

/** How a card stands, when that is not simply in force. */
export function Standing({ card }: { card: MemoryHit }): ReactNode {
  if (card.isCandidate) return <Badge tone="brand">待采纳</Badge>;
  return (
    <>
      {card.isStale && <Badge tone="warning">待核对</Badge>}
      {card.status && card.status !== "active" && <Badge>{statuses.name(card.status)}</Badge>}
    </>
  );
}

type CardLinkProps = { id: string; title: string | null; kind: string | null };

/** With no title, there is no such card. */
export function CardLink({ id, title, kind }: CardLinkProps): ReactNode {
  const { href } = useMemory();
  if (title === null) {
    return (
      <span title={id} className="text-ink-muted">
        （找不到这张卡片）
      </span>
    );
  }
  return (
    <Link href={href({ view: "cards", card: id })} draggable={false} className="link wrap-anywhere">
      {kind !== null && <KindIcon kind={kind} className="mr-1 inline align-[-0.2em]" />}
      {title}
    </Link>
  );
}
