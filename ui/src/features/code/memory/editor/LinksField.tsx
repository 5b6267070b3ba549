import { Search, X } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { IconButton, Loaded, rowStyle, Select, TextInput, useSettled } from "../../../../design";
import type { MemoryHit } from "../../../../host";
import { useRead } from "../context";
import { KindIcon } from "../marks";
import { kindOf, relations } from "../names";
import type { DraftLink } from "./draft";

const OFFERED = 4;

type MatchesProps = { query: string; self: string | undefined; onPick: (card: MemoryHit) => void };

function Matches({ query, self, onPick }: MatchesProps): ReactNode {
  const list = useRead("memory.list", { query, shelf: "all", kind: null, limit: OFFERED + 1 });
  return (
    <Loaded query={list}>
      {({ cards }) => {
        const others = cards.filter(({ id }) => id !== self).slice(0, OFFERED);
        if (others.length === 0)
          return <p className="text-ink-muted text-sm">没有找到这样的卡片，换个说法试试。</p>;
        return (
          <ul ref={reveal} aria-label="找到的卡片" className="scroll-mb-4 rounded-lg border p-1">
            {others.map((card) => (
              <li key={card.id}>
                <button type="button" className={rowStyle} onClick={() => onPick(card)}>
                  <KindIcon kind={card.kind} />
                  <span className="flex-1 truncate">{card.title}</span>
                  <span className="text-ink-muted text-xs">{kindOf(card.kind).label}</span>
                </button>
              </li>
            ))}
          </ul>
        );
      }}
    </Loaded>
  );
}

function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest" });
}

type LinksFieldProps = {
  self: string | undefined;
  links: DraftLink[];
  onChange: (links: DraftLink[]) => void;
};

/** The cards that this one points at, each found by searching. */
export function LinksField({ self, links, onChange }: LinksFieldProps): ReactNode {
  const [typed, setTyped] = useState("");
  const query = useSettled(typed.trim());
  const box = useRef<HTMLFieldSetElement>(null);
  const input = useRef<HTMLInputElement>(null);

  function add({ id, title, kind }: MemoryHit): void {
    onChange([...links, { relation: "related_to", id, title, kind }]);
    setTyped("");
    input.current?.focus();
  }

  return (
    <fieldset ref={box} className="flex min-w-0 flex-col gap-1.5">
      <legend className="mb-1.5 font-medium text-sm">关联</legend>
      {links.map((link, index) => {
        const title = link.title ?? `找不到的卡片（${link.id}）`;
        return (
          // biome-ignore lint/suspicious/noArrayIndexKey: a card can be linked twice, and a row keeps its focus when its relation changes.
          <div key={index} className="flex items-center gap-2 text-sm">
            <Select
              aria-label={`和“${title}”的关系`}
              className="w-26 shrink-0"
              options={relations.options(link.relation)}
              value={link.relation}
              onValueChange={(relation) => onChange(links.with(index, { ...link, relation }))}
            />
            {link.kind !== null && <KindIcon kind={link.kind} />}
            <span className="flex-1 truncate">{title}</span>
            <IconButton
              icon={X}
              size="sm"
              label={`去掉和“${title}”的关联`}
              onClick={() => onChange(links.toSpliced(index, 1))}
            />
          </div>
        );
      })}
      <TextInput
        ref={input}
        icon={Search}
        aria-label="添加关联"
        placeholder="搜索要关联的卡片"
        value={typed}
        onValueChange={setTyped}
        // Enter moves to the best match instead of saving the card.
        onSubmit={() => box.current?.querySelector<HTMLElement>("li button")?.focus()}
      />
      {typed.trim() && query && <Matches query={query} self={self} onPick={add} />}
    </fieldset>
  );
}
