const SCALES: Record<string, number> = { k: 1000, m: 1_000_000 };

/** A context window as people write it: 32768, 32,768, 32.768, 128k or 1.5M. */
export function parseTokenCount(text: string): number | undefined {
  const written = text.trim().toLowerCase();
  const [, amount, scale] = /^(\d+(?:[.,]\d{1,2})?)\s*([km])$/.exec(written) ?? [];
  if (amount && scale) return Math.round(Number(amount.replace(",", ".")) * (SCALES[scale] ?? 1));
  return /^(\d+|\d{1,3}([\s,._'’]\d{3})+)$/.test(written) ? Number(written.replace(/\D/g, "")) : undefined;
}
