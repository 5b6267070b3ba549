import { Search } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { Select, TextInput } from "../../../design";
import type { Facet } from "../../../host";

/** Reports what is typed, but not the spelling that an input method is still composing. */
export function SearchBox({ onWords }: { onWords: (words: string) => void }): ReactNode {
  const [typed, setTyped] = useState("");
  const composing = useRef(false);
  return (
    <TextInput
      type="search"
      icon={Search}
      aria-label="搜索灵感"
      placeholder="搜索标题或提示词"
      maxLength={100}
      className="min-w-48 flex-1"
      value={typed}
      onValueChange={(value) => {
        setTyped(value);
        if (!composing.current) onWords(value.trim());
      }}
      onCompositionStart={() => {
        composing.current = true;
      }}
      onCompositionEnd={({ currentTarget }) => {
        composing.current = false;
        onWords(currentTarget.value.trim());
      }}
    />
  );
}

type FacetProps = {
  label: string;
  facets: Facet[];
  /** Empty for all. */
  chosen: string;
  onChoose: (name: string) => void;
};

/** A select takes an empty value for no choice, so every value has this before it. */
const MARK = "=";

export function FacetSelect({ label, facets, chosen, onChoose }: FacetProps): ReactNode {
  // The choice stays on offer when a search leaves nothing under it.
  const lost = chosen !== "" && !facets.some(({ name }) => name === chosen);
  const options = [...facets, ...(lost ? [{ name: chosen, count: 0 }] : [])].map(
    ({ name, count }) => ({ value: MARK + name, label: `${name}（${count}）` }),
  );
  return (
    <Select
      aria-label={label}
      options={[{ value: MARK, label: `全部${label}` }, ...options]}
      value={MARK + chosen}
      onValueChange={(value) => onChoose(value.slice(MARK.length))}
      className="w-40"
    />
  );
}
