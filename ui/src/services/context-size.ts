const MULTIPLIERS: Record<string, number> = { "": 1, k: 1000, 万: 10_000, m: 1_000_000 };

/** Reads a context size as providers print it: 131072, 128K, 1M. Empty means automatic. */
export function parseContext(typed: string): number | null | "invalid" {
  const text = typed.normalize("NFKC").toLowerCase().replace(/[\s,]/g, "");
  if (!text) return null;
  const [, digits, unit = ""] = /^(\d+(?:\.\d+)?)([km万]?)$/.exec(text) ?? [];
  const tokens = Math.round(Number(digits) * (MULTIPLIERS[unit] ?? 1));
  // Below this, the unit was left out.
  return tokens >= 1000 && tokens <= 100_000_000 ? tokens : "invalid";
}

/** Providers call both 128,000 and 131,072 "128K", and so do we. */
export function formatContext(tokens: number): string {
  const thousand = tokens % 1000 !== 0 && tokens % 1024 === 0 ? 1024 : 1000;
  const thousands = Math.round(tokens / thousand);
  return thousands < 1000 ? `${thousands}K` : `${Number((thousands / thousand).toFixed(1))}M`;
}
