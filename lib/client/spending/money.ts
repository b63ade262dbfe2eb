import type { Cost } from "../../protocol/receipt.ts";

export { inDollars } from "../../util/money.ts";

/** To the cent. A small sum keeps its first two digits, so that only what is free reads as $0.00. */
export function formatUsd(usd: number): string {
  const decimals = usd > 0 ? 1 - Math.floor(Math.log10(usd)) : 2;
  const maximumFractionDigits = Math.min(20, Math.max(2, decimals));
  return usd.toLocaleString("en", { style: "currency", currency: "USD", maximumFractionDigits });
}

/** `partial`: some of the requests had no price, and are not in the sum. */
export function formatCost({ usd, estimated }: Cost, partial = false): string {
  if (estimated) return `about ${formatUsd(usd)}${partial ? " or more" : ""}`;
  return `${partial ? "at least " : ""}${formatUsd(usd)}`;
}
