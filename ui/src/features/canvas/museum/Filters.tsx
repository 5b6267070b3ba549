import type { ReactNode } from "react";
import { Select } from "../../../design";
import type { Facet } from "../../../host";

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
