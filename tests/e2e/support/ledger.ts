// What must be true of a server's points once nothing is under way, on SQLite or PostgreSQL.

import { expect } from "@playwright/test";

/** Gives the rows of one statement. */
export type Query = (sql: string) => unknown[] | Promise<unknown[]>;

const DAY = "tenant_id, user_id, department_id, day, ability";

/** Each finds the rows that break its rule, in one statement and so at one moment. */
const FLAWS = {
  leftReserved: "SELECT * FROM charges WHERE state NOT IN ('settled', 'refunded')",
  wrongAmounts: "SELECT * FROM charges WHERE amount < 0 OR (state = 'refunded' AND amount <> 0)",
  sumsThatDiffer: `
    SELECT ${DAY}, SUM(amount) AS amount_over, SUM(calls) AS calls_over FROM (
      SELECT ${DAY}, amount, calls FROM usage_days
      UNION ALL
      SELECT ${DAY}, -amount, CASE state WHEN 'refunded' THEN 0 ELSE -1 END FROM charges
    ) AS both_sides
    GROUP BY ${DAY} HAVING SUM(amount) <> 0 OR SUM(calls) <> 0`,
};

/**
 * Nothing is reserved, a refund is zero, and `usage_days` has the sums of `charges`.
 * A call settles a moment after its client has left, so this waits for up to `timeout` ms.
 */
export async function expectBalanced(query: Query, timeout = 30_000): Promise<void> {
  const flaws = async () => {
    const found: Record<string, unknown[]> = {};
    for (const [name, sql] of Object.entries(FLAWS)) {
      const rows = await query(sql);
      if (rows.length > 0) found[name] = rows;
    }
    return found;
  };
  const options = { message: "the ledger balances", timeout, intervals: [50, 100, 250] };
  await expect.poll(flaws, options).toEqual({});
}
