// A roster while it is being corrected.

import type { CheckedRow, RosterRow, RowOutcome } from "../contract";

export type Line = {
  /** A row's place can repeat, in a list that is printed in two columns. */
  id: number;
  row: RosterRow;
  /** Whether its cells are fields. */
  editing: boolean;
  /** Whether it is listed first. Correcting it does not change this, so it stays under the cursor. */
  leading: boolean;
  /** Left out of the import. It stays in the list, so that a slip can be undone. */
  skipped: boolean;
};

export type Outcomes = ReadonlyMap<number, RowOutcome>;

export function linesOf(rows: CheckedRow[]): Line[] {
  return rows.map(({ row, outcome }, id) => {
    const invalid = outcome.state === "invalid";
    return { id, row, editing: invalid, leading: invalid, skipped: false };
  });
}

/** The server answers in the order in which it was asked. */
export function outcomesOf(lines: Pick<Line, "id">[], rows: CheckedRow[]): Outcomes {
  return new Map(
    lines.flatMap(({ id }, index) => {
      const checked = rows[index];
      return checked ? [[id, checked.outcome] as const] : [];
    }),
  );
}

export function lacksClass({ row, skipped }: Line): boolean {
  return !skipped && row.department.trim() === "";
}

/** What is sent to the server. */
export function filled(lines: Line[], department: string): Pick<Line, "id" | "row">[] {
  return lines
    .filter((line) => !line.skipped)
    .map((line) => ({
      id: line.id,
      row: lacksClass(line) ? { ...line.row, department: department.trim() } : line.row,
    }));
}

/** Those with problems, then the first `most` of the rest, and any later one that needs attention. */
export function listed(lines: Line[], outcomes: Outcomes, most: number): Line[] {
  const needsAttention = ({ id, editing }: Line) =>
    editing || outcomes.get(id)?.state === "invalid";
  const rest = lines.filter((line) => !line.leading);
  return [
    ...lines.filter((line) => line.leading),
    ...rest.filter((line, index) => index < most || needsAttention(line)),
  ];
}
