import { Search } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, Checkbox, Field, matchesSearch, TextInput } from "../../design";
import { chosenModels, type Draft, withModel } from "./draft";

/** A list this short is quicker to read than to search. */
const SEARCH_ABOVE = 5;
/** Some services list hundreds of models, and drawing them all would slow down typing. */
const PAGE = 40;

type ModelPickerProps = {
  draft: Draft;
  suggested: readonly string[];
  /** What the service said it offers, once asked. */
  listed: readonly string[] | null;
  error: string | undefined;
  onChange: (change: Partial<Draft>) => void;
};

export function ModelPicker({
  draft,
  suggested,
  listed,
  error,
  onChange,
}: ModelPickerProps): ReactNode {
  const offered = listed ?? suggested;
  const chosen = draft.models.map(({ id }) => id);
  // Chosen models rise to the top, but only between searches: never from under the pointer.
  const [pinned, setPinned] = useState(chosen);
  const [query, setQuery] = useState("");
  const [limit, setLimit] = useState(PAGE);

  const all = [
    ...new Set([...pinned, ...chosen.filter((id) => !offered.includes(id)), ...offered]),
  ];
  const searchable = all.length > SEARCH_ABOVE;
  const matches = searchable ? all.filter((id) => matchesSearch(id, query)) : all;

  function search(next: string, models = draft.models): void {
    setQuery(next);
    setLimit(PAGE);
    setPinned(models.map(({ id }) => id));
  }

  function addTyped(): void {
    const models = chosenModels(draft);
    onChange({ models, typedModel: "" });
    search("", models);
  }

  function toggle(id: string, on: boolean): void {
    onChange({
      models: on ? withModel(draft.models, id) : draft.models.filter((model) => model.id !== id),
    });
  }

  return (
    <div className="flex min-w-0 flex-col gap-2">
      <Field
        label="模型 ID"
        error={error}
        aside={chosen.length > 0 && <span className="text-ink-muted">已选 {chosen.length} 个</span>}
      >
        <div className="flex gap-2">
          <TextInput
            className="flex-1"
            placeholder="手动输入，或在下面勾选"
            value={draft.typedModel}
            onValueChange={(typedModel) => onChange({ typedModel })}
            onSubmit={addTyped}
          />
          <Button disabled={!draft.typedModel.trim()} onClick={addTyped}>
            添加
          </Button>
        </div>
      </Field>
      <div className="flex h-49 min-w-0 flex-col rounded-lg border bg-surface text-sm">
        {searchable && (
          <TextInput
            size="sm"
            icon={Search}
            aria-label="搜索模型"
            placeholder="搜索模型"
            className="m-1.5 mb-0"
            value={query}
            onValueChange={(next) => search(next)}
            // Enter in a search box must not save the account.
            onSubmit={() => search(query)}
          />
        )}
        <div key={query} className="flex min-h-0 flex-1 flex-col overflow-y-auto p-1.5">
          {matches.slice(0, limit).map((id) => (
            <Checkbox
              key={id}
              checked={chosen.includes(id)}
              onCheckedChange={(on) => toggle(id, on)}
              className="h-7 shrink-0 rounded-md px-2 hover:bg-selected"
            >
              <span title={id} className="truncate">
                {id}
              </span>
              {listed && !listed.includes(id) && (
                <span className="ml-auto shrink-0 text-warning text-xs">服务未列出</span>
              )}
            </Checkbox>
          ))}
          {matches.length > limit && (
            <Button variant="ghost" size="sm" onClick={() => setLimit(limit + PAGE)}>
              显示更多（还有 {matches.length - limit} 个）
            </Button>
          )}
          {matches.length === 0 && (
            <p className="m-auto text-balance px-6 text-center text-ink-muted">
              {all.length > 0
                ? "没有找到。换个关键词，或在上面手动输入。"
                : "点“获取模型列表”后在这里勾选。"}
            </p>
          )}
        </div>
      </div>
    </div>
  );
}
