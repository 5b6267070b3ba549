import { clsx } from "clsx";
import { Ellipsis } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { IconButton, Menu } from "../../design";

/** A heading, the classes that set its column's width and alignment, and a control in its place. */
export type Column = readonly [heading: string, className?: string, control?: ReactNode];

/** For the buttons at the end of a row. */
export const actionsColumn: Column = ["操作", "w-14 *:sr-only"];

type TableProps = { label: string; columns: readonly Column[]; children: ReactNode };

export function Table({ label, columns, children }: TableProps): ReactNode {
  return (
    <div className="overflow-clip rounded-xl border">
      <table aria-label={label} className="w-full table-fixed text-left">
        <thead className="sticky -top-1 z-1 bg-surface text-ink-muted text-xs">
          <tr>
            {columns.map(([heading, className, control]) => (
              <th
                key={heading}
                scope="col"
                className={clsx("relative h-9 px-3 font-medium first:pl-4", className)}
              >
                {control ?? <span>{heading}</span>}
              </th>
            ))}
          </tr>
        </thead>
        <tbody className="*:border-t">{children}</tbody>
      </table>
    </div>
  );
}

type CellProps = ComponentProps<"td"> & {
  /** Less prominent than what names the row. */
  soft?: boolean;
  wrap?: boolean;
};

export function Cell({ soft, wrap, className, children, ...cell }: CellProps): ReactNode {
  return (
    <td
      title={!wrap && typeof children === "string" ? children : undefined}
      {...cell}
      className={clsx(
        "h-11 px-3 py-1.5 first:pl-4",
        soft && "text-ink-soft text-sm tabular-nums",
        wrap ? "wrap-anywhere" : "truncate",
        className,
      )}
    >
      {children}
    </td>
  );
}

/** What names a row, and opens it. */
export function RowButton(button: ComponentProps<"button">): ReactNode {
  return (
    <button
      type="button"
      {...button}
      className="max-w-full cursor-pointer truncate rounded-xs text-left align-middle font-medium underline-offset-3 hover:underline"
    />
  );
}

export function RowMenu({ name, children }: { name: string; children: ReactNode }): ReactNode {
  return (
    <Cell>
      <Menu
        align="end"
        trigger={
          <IconButton
            size="sm"
            icon={Ellipsis}
            label={`${name}的更多操作`}
            className="align-middle"
          />
        }
      >
        {children}
      </Menu>
    </Cell>
  );
}
