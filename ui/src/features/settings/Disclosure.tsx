import { Check, type LucideIcon, Minus } from "lucide-react";
import type { ReactNode } from "react";

type Column = { title: string; items: string[] };

function List({ title, items, icon: Icon }: Column & { icon: LucideIcon }): ReactNode {
  return (
    <div className="p-4 text-sm">
      <h3 className="font-medium">{title}</h3>
      <ul className="mt-2 flex flex-col gap-1 text-ink-soft">
        {items.map((item) => (
          <li key={item} className="flex gap-2">
            <Icon className="mt-0.5 text-ink-muted" />
            {item}
          </li>
        ))}
      </ul>
    </div>
  );
}

/** Says what is in something that leaves the user's hands, beside what is not. */
export function Disclosure({ holds, omits }: { holds: Column; omits: Column }): ReactNode {
  return (
    <div className="grid grid-cols-2 divide-x rounded-xl border bg-surface">
      <List {...holds} icon={Check} />
      <List {...omits} icon={Minus} />
    </div>
  );
}
