import { clsx } from "clsx";
import { type ReactNode, useState } from "react";
import { Button, SearchBox, Segmented } from "../../design";
import type { Facet } from "../../host";
import { levelNames, levels } from "./levels";
import type { Filters } from "./paths";

const FEW_TAGS = 10;

const levelOptions = [
  { value: "all" as const, label: "全部" },
  ...levels.map((level) => ({ value: level, label: levelNames[level] })),
];

export const tagStyle =
  "flex h-7 select-none items-center rounded-full border px-3 text-sm transition-colors";
export const quietTagStyle = "bg-canvas text-ink-soft hover:border-brand-mid hover:text-ink";

type FilterBarProps = {
  filters: Filters;
  tags: Facet[];
  total: number | undefined;
  onChange: (change: Partial<Filters>) => void;
};

export function FilterBar({ filters, tags, total, onChange }: FilterBarProps): ReactNode {
  const [expanded, setExpanded] = useState(false);
  const names = tags.slice(0, expanded ? undefined : FEW_TAGS).map(({ name }) => name);
  // The choice stays in sight, even when a search leaves nothing under it.
  if (filters.tag && !names.includes(filters.tag)) names.push(filters.tag);

  return (
    <div className="flex flex-col gap-3">
      <div className="flex items-center gap-3">
        <SearchBox
          label="搜索项目"
          placeholder="想做点什么？搜索名称、简介或标签"
          words={filters.query}
          onSearch={(query) => onChange({ query })}
        />
        <Segmented
          label="难度"
          options={levelOptions}
          value={filters.level ?? "all"}
          onValueChange={(level) => onChange({ level: level === "all" ? null : level })}
        />
        <p role="status" className="min-w-20 text-right text-ink-muted text-sm tabular-nums">
          {total !== undefined && `共 ${total} 个项目`}
        </p>
      </div>
      <fieldset aria-label="标签" className="flex min-h-7 flex-wrap gap-1.5">
        {names.map((name) => {
          const chosen = name === filters.tag;
          return (
            <button
              key={name}
              type="button"
              aria-pressed={chosen}
              className={clsx(
                tagStyle,
                chosen ? "border-brand bg-brand text-canvas" : quietTagStyle,
              )}
              onClick={() => onChange({ tag: chosen ? "" : name })}
            >
              {name}
            </button>
          );
        })}
        {tags.length > FEW_TAGS && (
          <Button variant="ghost" size="sm" onClick={() => setExpanded(!expanded)}>
            {expanded ? "收起" : "更多标签"}
          </Button>
        )}
      </fieldset>
    </div>
  );
}
